#include "analysis/script/row_checks.h"

#include <algorithm>

#include "analysis/feeds/unstaged.h"
#include "analysis/names/binder.h"
#include "analysis/rows/faults.h"

namespace prunelint {
namespace {

template <typename Check>
void with_inputs(const LoadedRows& loaded, const ast::Statement& statement, Binder::Staged depth,
                 const Check& check) {
  Graph& graph = loaded.graph();
  const auto is_model = [](const Relation* scan) { return scan->table->facts->built_by != nullptr; };
  if (!reads_staged_query(graph) &&
      (depth != Binder::Staged::kFollowModels || std::ranges::none_of(graph.scans, is_model))) {
    check(loaded);
    return;
  }
  Context context(graph.script, statement.keyword);
  Binder binder(context.graph, depth);
  const auto* insert = std::get_if<ast::Insert>(&statement.body);
  const Source* target =
      insert == nullptr ? &binder.bind_merge(std::get<ast::Merge>(statement.body)) : nullptr;
  Relation& rows = insert != nullptr ? binder.bind_result(*insert->query)
                                     : *binder.statement().scope->sources[1]->relation;
  const Table& table = *loaded.table.facts;
  const Feed feed = insert != nullptr ? Feed(context, table, rows, insert->columns)
                                      : Feed(context, table, binder.statement());
  check(LoadedRows{context, binder.statement(), target, rows, feed, loaded.table, loaded.placement,
                   loaded.arrival});
}

void check_batch(const LoadedRows& loaded, const Load& load, RowFacts& facts) {
  const std::vector<TimeTest> tests = loaded.time_tests();
  find_unmatched_values(loaded, facts);
  find_stored_rows_left_out(loaded, facts);
  find_open_start(loaded, tests, facts);
  // A proof about the same rows says more.
  if (!load.duplicates) find_hidden_row(loaded, tests, facts);
  if (!load.partial_partition && !load.watermark_mismatch) find_watermark_edge(loaded, tests, facts);
  if (!load.partial_partition && !load.loss) find_start_at_instant(loaded, tests, facts);
  if (!load.partial_partition) find_partial_aggregate(loaded, tests, facts);
}

}  // namespace

void check_rows(const LoadedRows& loaded, const ast::Statement& statement, StatementFacts& facts) {
  RowFacts& rows = *facts.rows;
  if (loaded.target != nullptr) find_subquery_in_on(loaded, facts.reads[0], rows);
  if (loaded.table.staging) return;
  if (loaded.feed.inserts() && !loaded.arrival.is_rebuild)
    with_inputs(loaded, statement, Binder::Staged::kFollow,
                [&](const LoadedRows& whole) { check_batch(whole, *facts.load, rows); });
  with_inputs(loaded, statement, Binder::Staged::kFollowModels, [&](const LoadedRows& whole) {
    for (const KeyPart& part : whole.key()) rows.key.emplace_back(part.name);
    if (!rows.key.empty()) compare_grain_with_key(whole, rows);
    find_missing_columns(whole, loaded.placement.script, rows);
    find_missing_filter(whole, rows);
    // A model's own statement is where the types of the models that it reads first show.
    if (&whole != &loaded && loaded.placement.is_generated && !reads_staged_query(loaded.graph())) {
      rows.type_mismatches.clear();
      find_type_mismatches(whole.graph(), whole.statement, statement.source, rows);
    }
    find_unfit_partitioning(whole, rows);
  });
}

}  // namespace prunelint
