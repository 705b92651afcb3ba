// Finds the columns that a statement needs from each table, since BigQuery bills only those.
#pragma once

#include <unordered_map>

#include "analysis/facts/usage.h"
#include "analysis/names/graph.h"

namespace prunelint {

// The result is keyed by scan. `values` are the statement's expressions outside conditions and MERGE clauses.
std::unordered_map<const Relation*, UsedColumns> used_columns(Graph& graph, const Relation& statement,
                                                              ast::List<const ast::Expr*> values);

}  // namespace prunelint
