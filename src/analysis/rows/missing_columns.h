// Columns that a statement names or fills, and that are not there. faults.h has the search of a load's query.
#pragma once

#include "analysis/facts/rows.h"
#include "analysis/names/graph.h"
#include "analysis/remedies/placement.h"
#include "syntax/statement.h"

namespace prunelint {

void find_missing_columns(Graph& graph, const Relation& statement, const ast::Change& change,
                          const Placement& placement, RefusedParts& facts);

// These compare the values with the columns that they go into. `rows` is null for VALUES.
void find_unfit_insert(Graph& graph, const ast::Insert& insert, Relation* rows, const Placement& placement,
                       RefusedParts& facts);
void find_unfit_inserts(Graph& graph, const Relation& merge, const Placement& placement, RefusedParts& facts);

// Whether a placeholder is part of the name, or all of it.
inline bool is_templated(std::string_view name) {
  return name.find_first_of("{$%") != std::string_view::npos;
}

}  // namespace prunelint
