// Infers types, but only as far as the analysis of dates needs them.
#pragma once

#include "analysis/names/graph.h"

namespace prunelint {

Type type_of(Graph& graph, const ast::Expr& expr, Scope& scope);
Type type_of(Graph& graph, Column& column);

// The type of a date or time function whose first argument has the type `argument`.
Type result_type(const ast::Expr& call, Type argument);

// The only column of a subquery in an expression, or null.
Column* only_column(Graph& graph, const ast::Expr& subquery);

}  // namespace prunelint
