// The columns that a statement takes from each table. One that no result and no condition needs is not
// billed.
#pragma once

#include <unordered_map>

#include "analysis/facts/usage.h"
#include "analysis/names/graph.h"

namespace prunelint {

// By scan. `values` are the statement's own expressions, beside its conditions and its MERGE clauses.
std::unordered_map<const Relation*, UsedColumns> used_columns(Graph& graph, const Relation& statement,
                                                              ast::List<const ast::Expr*> values);

}  // namespace prunelint
