#include <algorithm>

#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/vocabulary.h"
#include "analysis/remedies/key_moves.h"
#include "analysis/remedies/remedies.h"
#include "analysis/rows/faults.h"
#include "analysis/rows/grain.h"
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
  for (const Relation* select : relations_under(loaded.rows)) {
    for (const Expr* test :
         select->select != nullptr ? conjuncts(select->scope->where) : std::vector<const Expr*>()) {
      const ColumnRef tested = test->kind == ast::Kind::kIsNull && !test->negated
                                   ? resolve(loaded.graph(), (*test)[0], *select->scope).ref
                                   : ColumnRef();
      at = test->source;
      if (tested.column != nullptr && tested.column->owner->table == &loaded.table &&
          !tested.source->null_extended && same_name(tested.column->name, column))
        return true;
    }
  }
  return false;
}

std::optional<HiddenRow> hidden_by(const LoadedRows& loaded, const std::vector<TimeTest>& tests,
                                   const TimeFilter& bound) {
  const std::string column(bound.column.column->name);
  const Window source = loaded.feed.window_for(column, Feed::Rows::kAll);
  HiddenRow hidden{HiddenBy::kOpenRows,
                   {WindowConflict::Shape::kKeyedMerge, column, source, bound.window, bound.window.test()}};
  if (!bound.window.admits_null && reads_open_rows(loaded, column, hidden.at)) return hidden;
  hidden.at = {};

  const ColumnList bases = loaded.feed.bases_for(column);
  const BoundRequest request{loaded.context, loaded.statement, *loaded.target, &loaded.feed,
                             loaded.placement};
  const std::optional<KeyMove> move = find_key_move(request, bound.column, source);
  const bool is_update_time =
      names_an_update(column) || std::ranges::any_of(bases, names_an_update, &Column::name);
  const bool is_change_time =
      names_a_change(column) || std::ranges::any_of(bases, names_a_change, &Column::name);
  const bool is_in_key = match_on(loaded.context, loaded.statement, bound.column).equal_to != nullptr;
  // A pick by an event's own time is also how exact copies are dropped, and an UPDATE often lists every
  // column.
  if (move == KeyMove::kLoadTime || (move && is_change_time && *move <= KeyMove::kPickedByIt) ||
      (is_update_time && !is_in_key && loaded.replaces_matches())) {
    hidden.reason = HiddenBy::kKeysMove;
    hidden.move = move.value_or(KeyMove::kMayChange);
    return hidden;
  }

  const Point& start = bound.window.intervals[0].low->point;
  if (!start.anchored_on(Anchor::Kind::kClock) || contains(bound.window, source)) return std::nullopt;
  const auto is_on_it = [&bases](const TimeTest& test) {
    return test.from && share_a_column(test.bases, bases);
  };
  const auto keeps_within = [&](const TimeTest& test) {
    return is_on_it(test) && test.anchor() != nullptr && !test.anchor()->is_watermark() &&
           (test.anchor()->kind != Anchor::Kind::kClock ||
            lookback(test.from->point).least <= lookback(start).most);
  };
  if (std::ranges::any_of(tests, keeps_within)) return std::nullopt;
  for (const TimeTest& test : tests) {
    if (test.anchor() == nullptr) continue;
    hidden.at = test.test->source;
    hidden.source_column = test.name;
    hidden.reason = HiddenBy::kWatermark;
    if (test.anchor()->is_watermark() && (is_on_it(test) || same_name(test.anchor()->column, column)))
      return hidden;
    hidden.reason = HiddenBy::kUpdates;
    if (names_an_update(test.name) && std::ranges::none_of(tests, is_on_it) && !source.has_lower_bound())
      return hidden;
  }
  return std::nullopt;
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
  Graph& graph = loaded.graph();
  const ColumnList time = loaded.feed.bases_for(replaced.column);
  if (!names_a_change(replaced.column) && std::ranges::none_of(time, names_a_change, &Column::name))
    return std::nullopt;
  for (const Relation* select = &loaded.rows;
       select->select != nullptr && group_keys(*select->select).empty();) {
    for (const Pick& pick : picks_of(graph, *select)) {
      const auto is_of_time = [&](const Expr* term) {
        return term->traits.hole ||
               share_a_column(base_columns(graph, *term, scope_of(*term, *pick.select)), time);
      };
      if (!pick.terms().empty() && std::ranges::none_of(pick.terms(), is_of_time) &&
          std::ranges::any_of(pick.rank->children, is_of_time))
        return HiddenRow{
            HiddenBy::kOverwrite,
            {WindowConflict::Shape::kOverwrite, replaced.column, {}, replaced.window, replaced.window.test()},
            pick.rank->source};
    }
    if (select->scope->sources.empty()) break;
    select = select->scope->sources[0]->relation;
  }
  return std::nullopt;
}

// Whether the text states its ends, rather than the batch.
bool is_stated(const Window& window) {
  bool stated = window.bounded() && !window.observed;
  window.for_each_end([&stated](const End& end) {
    stated = stated && !end.point.sql.from_data && !end.point.anchored_on(Anchor::Kind::kOpaque);
  });
  return stated;
}

// The bounds in ON that a run moves along, and that were not taken from the batch.
std::vector<TimeFilter> moving_bounds(const LoadedRows& loaded) {
  if (loaded.key().empty() || !loaded.feed.inserts()) return {};
  std::vector<TimeFilter> bounds = time_filters(loaded.context, *loaded.statement.scope);
  std::erase_if(bounds, [&loaded](const TimeFilter& bound) {
    return bound.column.source != loaded.target || !bound.window.has_lower_bound() || bound.window.observed ||
           !bound.window.intervals[0].low->point.anchor;
  });
  return bounds;
}

}  // namespace

void find_hidden_row(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  if (loaded.arrival.replaced) {
    if (std::ranges::any_of(tests, &TimeTest::anchor) && !loaded.reads_stored_rows())
      facts.hidden_row = left_in_old_partition(loaded, *loaded.arrival.replaced);
    return;
  }
  for (const TimeFilter& bound : moving_bounds(loaded)) {
    facts.hidden_row = hidden_by(loaded, tests, bound);
    if (!facts.hidden_row) continue;
    if (facts.hidden_row->reason <= HiddenBy::kUpdates)
      facts.hidden_row->conflict.remedy = mended_bound(loaded, *facts.hidden_row, bound.column);
    return;
  }
}

void find_missing_filter(const LoadedRows& loaded, RowFacts& facts) {
  if (!loaded.arrival.is_incremental_model || !loaded.ignores_the_run()) return;
  const std::optional<TargetWindow>& replaced = loaded.arrival.replaced;
  const std::vector<TimeFilter> bounds = moving_bounds(loaded);
  // A source without partitions may well hold the latest rows only.
  const auto holds_history = [](const Relation* each) {
    return each->table != nullptr && each->table->facts->partitions() != nullptr;
  };
  if (loaded.arrival.appends) {
    facts.repetition = {Repetition::Cause::kNoFilter};
  } else if (replaced && is_stated(replaced->window)) {
    facts.repetition = {Repetition::Cause::kBesideListedPartitions, replaced->window.test()};
  } else if (!bounds.empty() && bounds[0].window.intervals[0].low->point.anchored_on(Anchor::Kind::kClock) &&
             !facts.hidden_row && std::ranges::any_of(relations_under(loaded.rows), holds_history)) {
    const Window& window = bounds[0].window;
    facts.hidden_row = {HiddenBy::kNoFilter,
                        {WindowConflict::Shape::kKeyedMerge,
                         std::string(bounds[0].column.column->name),
                         {},
                         window,
                         window.test()}};
  } else {
    facts.reloads_everything = true;
  }
}

void find_stored_rows_left_out(const LoadedRows& loaded, RowFacts& facts) {
  Graph& graph = loaded.graph();
  // After a DELETE of its own, the table no longer has the rows that such a test would find.
  if (!loaded.arrival.replaced || loaded.target == nullptr) return;
  const auto is_own = [&loaded](const Relation* each) { return each->table == &loaded.table; };
  const auto is_by_key = [&](const ColumnList& stored) {
    return !stored.empty() && std::ranges::none_of(stored, [&](const Column* column) {
      return same_name(column->name, loaded.arrival.replaced->column);
    });
  };
  size_t own_reads = 0;
  size_t anti_joins = 0;
  std::string_view found;
  for (const Relation* select : relations_under(loaded.rows)) {
    own_reads += is_own(select) ? 1 : 0;
    for (const Expr* conjunct :
         select->select != nullptr ? conjuncts(select->scope->where) : std::vector<const Expr*>()) {
      const Expr& test = conjunct->kind == ast::Kind::kNot ? (*conjunct)[0] : *conjunct;
      const bool is_negated = (&test != conjunct) != test.negated;
      ColumnList compared;
      if (is_negated && test.query != nullptr) {
        Relation& stored = *graph.subqueries.at(test.query).relation;
        if (stored.select == nullptr || std::ranges::none_of(relations_under(stored), is_own)) continue;
        for (const Expr* tie :
             test.kind == ast::Kind::kExists ? conjuncts(stored.scope->where) : std::vector<const Expr*>()) {
          if (equality_in(*tie) != nullptr)
            std::ranges::copy(base_columns(graph, *tie, *stored.scope), std::back_inserter(compared));
        }
        if (test.kind == ast::Kind::kInQuery && !item_columns(graph, stored).empty())
          compared = base_columns(graph, *item_columns(graph, stored)[0]);
      } else if (!is_negated && test.kind == ast::Kind::kIsNull) {
        const ColumnRef tested = resolve(graph, test[0], *select->scope).ref;
        if (tested.source == nullptr || tested.column == nullptr || !tested.source->null_extended ||
            !is_own(tested.source->relation))
          continue;
        compared = {tested.column};
        ++anti_joins;
      }
      if (is_by_key(compared)) found = conjunct->source;
    }
  }
  // Another read of the table may put the stored rows back.
  if (own_reads <= anti_joins) facts.leaves_out_stored = found;
}

}  // namespace prunelint
