// Which partitions and which columns of a table a read takes.
#pragma once

#include <optional>
#include <unordered_map>

#include "analysis/facts/usage.h"
#include "analysis/names/graph.h"
#include "analysis/values/window.h"
#include "catalog/table.h"

namespace prunelint {

// Returns the share of the table that the window covers, or nothing if that cannot be counted.
std::optional<Coverage> coverage_of(const ValueRange& window, const Table& table, Micros now);
std::optional<Coverage> coverage_since(Micros start, const Table& table, Micros now);

// The result is keyed by scan. `values` are the statement's expressions outside conditions and MERGE clauses.
std::unordered_map<const Relation*, UsedColumns> used_columns(Graph& graph, const Relation& statement,
                                                              ast::List<const ast::Expr*> values);

}  // namespace prunelint
