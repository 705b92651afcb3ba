#pragma once

#include "analysis/rows/loaded.h"

// Each of these adds what it finds to the facts of a statement's rows.
namespace prunelint {

// These two look at the statement's own text, which is `source`.
void find_unfit_partitioning(const LoadedRows& loaded, RefusedParts& facts);
void find_type_mismatches(Graph& graph, const Relation& statement, std::string_view source,
                          RefusedParts& facts);
void find_missing_columns(const LoadedRows& loaded, std::string_view source, RefusedParts& facts);

void find_subquery_in_on(const LoadedRows& loaded, const Read& target, RefusedParts& facts);
}  // namespace prunelint
