#include <algorithm>

#include "analysis/names/columns.h"
#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/remedies/key_moves.h"
#include "analysis/remedies/remedies.h"
#include "analysis/rows/describe.h"

#include "analysis/plan/anti_joins.h"
#include "analysis/windows/conditions.h"
#include "analysis/windows/flow.h"
#include "text/ascii.h"

// Finds the stored rows that a load does not see, although it brings their keys again.
namespace prunelint {
namespace {

using ast::Expr;
using HiddenBy = HiddenRow::Reason;

// The source reads back the stored rows that have no value yet.
bool reads_open_rows(const LoadedRows& loaded, std::string_view column, std::string_view& at) {
  return std::ranges::any_of(loaded.plan().nodes(), [&](const plan::Node& node) {
    const auto* filter = node.as<plan::Filter>();
    if (filter == nullptr || filter->test.core.expr->kind != ast::Kind::kIsNull || filter->test.is_negated)
      return false;
    const ColumnRef tested =
        resolve(loaded.graph(), (*filter->test.core.expr)[0], *filter->test.core.scope).ref;
    at = filter->test.written->source;
    return tested.column != nullptr && tested.column->owner->table == &loaded.table &&
           !tested.source->null_extended && same_name(tested.column->name, column);
  });
}

std::optional<HiddenRow> hidden_by(const LoadedRows& loaded, const std::vector<TimeTest>& tests,
                                   const TimeFilter& bound) {
  const std::string column(bound.column.column->name);
  const ValueRange source = loaded.feed.window_for(column, InsertedValues::Rows::kAll);
  HiddenRow hidden{HiddenBy::kOpenRows,
                   {WindowConflict::Shape::kKeyedMerge, column, source, bound.window, bound.window.test()}};
  if (!bound.window.admits_null && reads_open_rows(loaded, column, hidden.at)) return hidden;
  hidden.at = {};

  const ColumnList bases = loaded.feed.bases_for(column);
  const BoundRequest request{loaded.context, loaded.statement, *loaded.target, &loaded.feed,
                             loaded.placement};
  const std::optional<KeyMove> move = find_key_move(request, bound.column, source);
  const Basis changes = is_time_of_change(column, bases);
  const Basis changes_or_is_loaded = is_time_of_change_or_loading(column, bases);
  const bool is_in_key = match_on(loaded.context, loaded.statement, bound.column).equal_to != nullptr;
  // A pick by an event's own time is also how exact copies are dropped, and an UPDATE often lists every
  // column.
  const bool is_written_anew =
      move == KeyMove::kUpdated || move == KeyMove::kFirstSeen || move == KeyMove::kPickedByIt;
  hidden.basis = move == KeyMove::kLoadTime
                     ? Basis::kShown
                     : std::min(is_written_anew ? changes_or_is_loaded : Basis::kUnknown,
                                !is_in_key && loaded.replaces_matches() ? changes : Basis::kUnknown);
  if (hidden.basis != Basis::kUnknown) {
    hidden.reason = HiddenBy::kKeysMove;
    hidden.move = move.value_or(KeyMove::kMayChange);
    return hidden;
  }

  const Point& start = bound.window.intervals[0].low->point;
  if (!start.anchored_on(Anchor::Kind::kClock) || contains(bound.window, source)) return std::nullopt;
  const auto is_on_it = [&bases](const TimeTest& test) {
    return test.from() != nullptr && share_a_column(test.bases, bases);
  };
  const auto keeps_within = [&](const TimeTest& test) {
    return is_on_it(test) && test.anchor() != nullptr && !test.anchor()->is_watermark() &&
           (test.anchor()->kind != Anchor::Kind::kClock ||
            lookback(test.from()->point).least <= lookback(start).most);
  };
  if (std::ranges::any_of(tests, keeps_within)) return std::nullopt;
  std::optional<HiddenRow> surest;
  for (const TimeTest& test : tests) {
    if (test.anchor() == nullptr) continue;
    const bool resumes =
        test.anchor()->is_watermark() && (is_on_it(test) || same_name(test.anchor()->column, column));
    if (!resumes && (std::ranges::any_of(tests, is_on_it) || source.has_lower_bound())) continue;
    hidden.at = test.test->source;
    hidden.source_column = test.name;
    hidden.reason = resumes ? HiddenBy::kWatermark : HiddenBy::kUpdates;
    // Another time of the event keeps in step with the bound's. A time of change does not.
    hidden.basis = resumes ? Basis::kShown : is_time_of_change(test.name, test.bases);
    if (!surest || hidden.basis < surest->basis) surest = hidden;
  }
  return surest;
}

// The source's own window is the right bound where it has one. Otherwise the batch gives it.
Remedy mended_bound(const LoadedRows& loaded, const HiddenRow& hidden, const ColumnRef& column) {
  Scope& scope = *loaded.statement.scope;
  const Partitioning* partitions = loaded.table.facts->partitions();
  const TargetWindow bound = target_window(loaded.context, scope.where, scope, column);
  Remedy remedy = widen_to_source({loaded.context, *loaded.table.facts, loaded.feed, 0}, bound,
                                  hidden.conflict.source, GapSide::kBefore);
  if (partitions == nullptr || !same_name(partitions->column, bound.column) || !bound.rewritable)
    return remedy;
  Remedy by_batch =
      bound_by_data({loaded.context, loaded.statement, *loaded.target, &loaded.feed, loaded.placement});
  if (auto* batch = std::get_if<remedy::BoundByBatch>(&by_batch.action)) {
    batch->replaced = bound.window.test();
    by_batch.assumptions.push_back({Assumption::Kind::kDuplicatesStay});
    remedy.otherwise = {std::move(by_batch)};
  }
  return remedy;
}

// The batch keeps one row for each key by its time of change, and that time is the partition.
std::optional<HiddenRow> left_in_old_partition(const LoadedRows& loaded, const TargetWindow& replaced) {
  const ColumnList time = loaded.feed.bases_for(replaced.column);
  const Basis basis = is_time_of_change_or_loading(replaced.column, time);
  if (basis == Basis::kUnknown) return std::nullopt;
  const auto is_of_time = [&](const plan::Operand& key) {
    return key.expr->traits.hole || share_a_column(base_columns(loaded.graph(), *key.expr, *key.scope), time);
  };
  for (const plan::Node* node = &loaded.plan().top();
       !node->inputs.empty() && node->as<plan::Aggregate>() == nullptr; node = node->inputs[0]) {
    const plan::Analytic* pick = node->as<plan::TopPerGroup>() != nullptr ? node->window() : nullptr;
    if (pick != nullptr && !pick->keys.empty() && std::ranges::none_of(pick->keys, is_of_time) &&
        std::ranges::any_of(pick->order, is_of_time))
      return HiddenRow{.reason = HiddenBy::kOverwrite,
                       .conflict = {WindowConflict::Shape::kOverwrite,
                                    replaced.column,
                                    {},
                                    replaced.window,
                                    replaced.window.test()},
                       .at = pick->call.expr->source,
                       .basis = basis};
  }
  return std::nullopt;
}

// The bounds in ON that a run moves along, and that were not taken from the batch.
std::vector<TimeFilter> moving_bounds(const LoadedRows& loaded) {
  if (loaded.key().empty() || !loaded.feed.inserts()) return {};
  std::vector<TimeFilter> bounds = time_filters(loaded.context, *loaded.statement.scope);
  std::erase_if(bounds, [&loaded](const TimeFilter& bound) {
    return bound.column.source != loaded.target || !bound.window.has_lower_bound() ||
           bound.window.is_from_batch || !bound.window.intervals[0].low->point.anchor;
  });
  return bounds;
}

}  // namespace

void find_hidden_row(const LoadedRows& loaded, Load& load) {
  const std::vector<TimeTest>& tests = loaded.time_tests();
  if (loaded.arrival.replaced) {
    if (std::ranges::any_of(tests, &TimeTest::anchor) && !loaded.reads_stored_rows())
      load.hidden_row = left_in_old_partition(loaded, *loaded.arrival.replaced);
    return;
  }
  const std::vector<TimeFilter> bounds = moving_bounds(loaded);
  for (const TimeFilter& bound : bounds) {
    load.hidden_row = hidden_by(loaded, tests, bound);
    if (!load.hidden_row) continue;
    if (load.hidden_row->reason <= HiddenBy::kUpdates)
      load.hidden_row->conflict.remedy = mended_bound(loaded, *load.hidden_row, bound.column);
    return;
  }
  // A source without partitions may well hold the latest rows only.
  const auto holds_history = [](const plan::Node& node) {
    return node.as<plan::Scan>() != nullptr &&
           node.as<plan::Scan>()->table->table->facts->partitions() != nullptr;
  };
  if (load.ignores_the_run == Basis::kShown && !bounds.empty() &&
      bounds[0].window.intervals[0].low->point.anchored_on(Anchor::Kind::kClock) &&
      std::ranges::any_of(loaded.plan().nodes(), holds_history)) {
    const ValueRange& window = bounds[0].window;
    load.hidden_row = {HiddenBy::kNoFilter,
                       {WindowConflict::Shape::kKeyedMerge,
                        std::string(bounds[0].column.column->name),
                        {},
                        window,
                        window.test()}};
  }
}

void find_stored_rows_left_out(const LoadedRows& loaded, Load& load) {
  // After a DELETE of its own, the table no longer has the rows that such a test would find.
  if (!loaded.arrival.replaced || loaded.target == nullptr) return;
  const std::vector<plan::AntiJoin> anti_joins = plan::anti_joins_with(loaded.plan(), loaded.table);
  const auto is_own = [&loaded](const plan::Node& node) {
    return node.as<plan::Scan>() != nullptr && node.as<plan::Scan>()->table->table == &loaded.table;
  };
  // Another read of the table may put the stored rows back.
  if (std::ranges::count_if(loaded.plan().nodes(), is_own) >
      std::ranges::count(anti_joins, true, &plan::AntiJoin::is_joined))
    return;
  const auto is_partition = [&loaded](const Column* column) {
    return same_name(column->name, loaded.arrival.replaced->column);
  };
  for (const plan::AntiJoin& each : anti_joins) {
    if (std::ranges::none_of(each.compared, is_partition)) load.leaves_out_stored = each.test->source;
  }
}

}  // namespace prunelint
