// Tells whether the rows of a query can be worked out one period at a time.
#pragma once

#include "analysis/names/graph.h"

namespace prunelint {

// Whether each row of the column's relation comes only from those rows of the scan that give that column the
// same value, through DATE and truncations of `source_column`. Other tables may be joined to it.
bool comes_from_own_period(Graph& graph, const Column& column, const Relation& scan,
                           std::string_view source_column);

// Whether a group or a window function above the scan takes rows with different values of its column
// together.
bool mixes_periods(Graph& graph, const Relation& scan, std::string_view column);

// The expressions that a select groups by, with positions and aliases followed and GROUP BY ALL spelled out.
std::vector<const ast::Expr*> group_keys(const ast::Select& select);

// The keys of a window, which may be those of a named one.
ast::List<const ast::Expr*> partition_keys(const ast::WindowSpec& window, const ast::Select& select);

// Every call with OVER in the select list and in QUALIFY.
std::vector<const ast::Expr*> window_calls(const ast::Select& select);

// Whether two expressions of one select are the same column, or are spelled alike.
bool is_same_value(Graph& graph, const ast::Expr& a, const ast::Expr& b, Scope& scope);

}  // namespace prunelint
