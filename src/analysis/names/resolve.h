// Resolves the names in expressions by BigQuery's rules.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/names/graph.h"

namespace prunelint {

// The binding is empty if the expression is not a name, or if nothing declares the name.
const Binding& resolve(Graph& graph, const ast::Expr& name, Scope& scope);
Binding resolve_path(Graph& graph, ast::List<std::string_view> path, Scope& scope);

Source* find_source(const Scope& scope, std::string_view alias);

// Looks up a bare column name among the sources in [begin, end).
ColumnRef find_in_sources(Graph& graph, Scope& scope, std::string_view name, size_t begin, size_t end);

// Appends each column that the expression names, outside its subqueries.
void collect_columns(Graph& graph, const ast::Expr& expr, Scope& scope, std::vector<ColumnRef>& out);

// The operands of a condition's top-level ANDs, parentheses aside.
std::vector<const ast::Expr*> conjuncts(const ast::Expr* condition);

}  // namespace prunelint
