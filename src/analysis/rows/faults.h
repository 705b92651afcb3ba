#pragma once

#include "analysis/rows/loaded.h"

// Each of these adds what it finds to the facts of a statement's rows.
namespace prunelint {

// These two look at the statement's own text, which is `source`.
void find_unfit_partitioning(const LoadedRows& loaded, RowFacts& facts);
void find_type_mismatches(Graph& graph, const Relation& statement, std::string_view source, RowFacts& facts);
void find_missing_columns(const LoadedRows& loaded, std::string_view source, RowFacts& facts);

// Sets the source's grain, and the step that leaves several rows for one key if there is one.
void compare_grain_with_key(const LoadedRows& loaded, RowFacts& facts);
void find_subquery_in_on(const LoadedRows& loaded, const Read& target, RowFacts& facts);
void find_unmatched_values(const LoadedRows& loaded, RowFacts& facts);

// These take the tests that pick the batch.
void find_hidden_row(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts);
void find_watermark_edge(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts);
void find_partial_aggregate(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts);
void find_start_at_instant(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts);
void find_open_start(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts);

void find_stored_rows_left_out(const LoadedRows& loaded, RowFacts& facts);
// What follows from a batch that is the whole source on every run.
void find_missing_filter(const LoadedRows& loaded, RowFacts& facts);

}  // namespace prunelint
