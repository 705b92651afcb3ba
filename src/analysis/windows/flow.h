// Follows column lineage to work out the windows of values.
#pragma once

#include "analysis/names/context.h"
#include "analysis/windows/conditions.h"

namespace prunelint {

// These return the window over the rows of the scope, after the scope's own conditions.
ValueRange window_of(Context& context, const ast::Expr& value, Scope& scope, Joins joins = Joins::kFollow);
ValueRange window_of(Context& context, const ColumnRef& column, Scope& scope, Joins joins = Joins::kFollow);

// Returns the window over all rows of the column's relation.
ValueRange window_of(Context& context, Column& column);

// The elements of an array, or the rows of an IN subquery, that are compared with a value of `type`.
ValueRange elements_of(Context& context, const ast::Expr& array, Scope& scope, Type type);

// The elements of the array that a one-row subquery gives in that column.
ValueRange elements_of(Context& context, const Column& column);

}  // namespace prunelint
