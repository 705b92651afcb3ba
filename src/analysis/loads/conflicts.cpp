#include "analysis/loads/conflicts.h"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/feeds/inputs.h"
#include "analysis/feeds/starts.h"
#include "analysis/names/columns.h"
#include "analysis/names/upstream.h"
#include "analysis/pruning/merge.h"
#include "analysis/remedies/key_moves.h"
#include "analysis/remedies/remedies.h"
#include "analysis/windows/conditions.h"

namespace prunelint {
namespace {

using Shape = WindowConflict::Shape;
using Doubt = WindowConflict::Doubt;

template <typename Change>
ValueRange with_lows(ValueRange window, Change change) {
  for (Interval& interval : window.intervals) {
    if (interval.low) change(*interval.low);
  }
  return window;
}

// Where the source's rows really start, when a truncated column hides that.
ValueRange rows_behind(const ValueRange& source) {
  return with_lows(source, [](End& low) {
    if (low.rows_from) low = {std::move(*low.rows_from), true, low.test};
  });
}

// Only for comparing: a window whose ends need not be whole days.
ValueRange continuous(ValueRange window, Type type) {
  for (Interval& interval : window.intervals) {
    if (interval.low)
      interval.low = End{lower_edge(*interval.low, type), true, interval.low->test, interval.low->rows_from};
    if (interval.high) interval.high = End{upper_edge(*interval.high, type), false, interval.high->test};
  }
  window.type = Type::kTimestamp;
  return window;
}

WindowConflict conflict(Shape shape, const TargetWindow& target, const ValueRange& source, ValueRange gap) {
  return {shape, target.column, source, target.window, target.window.test(), std::move(gap)};
}

TimeUnit grain_of(const LoadContext& loading, std::string_view column) {
  const Partitioning* partitions = loading.table.partitions();
  return partitions != nullptr && same_name(partitions->column, column) ? partitions->grain : TimeUnit::kDay;
}

// A delete that ends long before the source starts drops what has expired, and makes no room for the load.
bool is_retention(const ValueRange& erased, const ValueRange& source) {
  constexpr Micros kShortestRetention = 5 * kDay;
  if (erased.intervals.size() != 1 || !erased.intervals[0].high || !source.has_lower_bound()) return false;
  return std::ranges::all_of(source.intervals, [&erased](const Interval& loaded) {
    const std::optional<Range> apart =
        distance(erased.intervals[0].high->point, loaded.low->rows_from.value_or(loaded.low->point));
    return apart && apart->least >= kShortestRetention;
  });
}

// A model that selects `DATE_TRUNC(day, MONTH)` holds first days only, so no start can cut one of its months.
bool holds_whole_periods(const LoadContext& loading, std::string_view column, const ValueRange& source) {
  const TimeUnit grain = grain_of(loading, column);
  const std::vector<const Column*> bases = loading.feed.bases_for(column);
  return source.grid <= TimeUnit::kDay && grain > TimeUnit::kDay && bases.size() == 1 &&
         upstream_of(loading.context.graph, *bases[0]).grid >= grain;
}

// Values that are off the grid may lie anywhere in their period, so only a gap of whole periods holds one.
bool spans_a_value_outside(const ValueRange& erased, ValueRange source, Micros now) {
  if (std::ranges::any_of(erased.intervals, &Interval::is_single_value)) return false;
  const Micros margin = 2 * std::max({kDay, length_of(source.grid), 31 * kDay * months_in(source.grid)});
  for (Interval& interval : source.intervals) {
    if (interval.low) interval.low->point = shifted(std::move(interval.low->point), -margin);
    if (interval.high) interval.high->point = shifted(std::move(interval.high->point), margin);
  }
  return find_gap(erased, source, now).has_value();
}

void find_duplicates(const LoadContext& loading, const TargetWindow& bound, Shape shape, Load& load) {
  const ValueRange source = loading.feed.window_for(bound.column, InsertedValues::Rows::kInserted);
  // The values that the batch holds cover the batch, so only a bound beside them can leave rows out.
  ValueRange cover = bound.window;
  for (Interval& interval : cover.intervals) {
    for (std::optional<End>* end : {&interval.low, &interval.high}) {
      if (cover.is_from_batch && *end && (*end)->point.sql.from_data) end->reset();
    }
  }
  const std::optional<GapSide> side = find_gap(source, cover, loading.now);
  if (!side) return;
  load.duplicates = conflict(shape, bound, source, gap_between(source, bound.window, *side));
  // Under a key, a wider bound only costs bytes. A wider delete loses rows, so that one has to be exact.
  load.duplicates->remedy =
      shape == Shape::kKeyedMerge
          ? widen_to_source(loading, bound, loading.feed.window_for(bound.column, InsertedValues::Rows::kAll),
                            *side)
          : align_with_source(loading, bound, source, *side);
}

// Whether the source would start where the delete does, once its start is cut back to the grain.
bool starts_meet(const ValueRange& erased, const ValueRange& source, Type type, TimeUnit grain) {
  return std::ranges::all_of(source.intervals, [&](const Interval& loaded) {
    return loaded.low && std::ranges::any_of(erased.intervals, [&](const Interval& deleted) {
             const Point start = floored(lower_edge(*loaded.low, type), grain);
             const std::optional<Range> apart =
                 deleted.low ? distance(lower_edge(*deleted.low, type), start) : std::nullopt;
             return apart && apart->least == 0 && apart->most == 0;
           });
  });
}

// After `DELETE ... WHERE day >= start`, a load that stops at yesterday has never stored a later day.
bool is_never_loaded(const ValueRange& erased, const ValueRange& source) {
  const auto ends_on_the_clock = [](const Interval& each) {
    return each.high && each.high->point.anchored_on(Anchor::Kind::kClock);
  };
  return std::ranges::none_of(erased.intervals, [](const Interval& each) { return each.high.has_value(); }) &&
         std::ranges::all_of(source.intervals, ends_on_the_clock);
}

void find_loss(const LoadContext& loading, const TargetWindow& erased, Shape shape, Load& load) {
  // Rows that a key matches are kept whether or not they would be inserted.
  const ValueRange source =
      loading.feed.window_for(erased.column, shape == Shape::kKeyedMerge ? InsertedValues::Rows::kAll
                                                                         : InsertedValues::Rows::kInserted);
  const Type type = common_type(erased.window, source);
  const TimeUnit grain = grain_of(loading, erased.column);
  // Behind an outer join, a key may be in the batch whatever its date.
  if (shape == Shape::kKeyedMerge && source.is_set_by_run && source.filtered && source.admits_null) return;
  if (source.off_grid && !spans_a_value_outside(erased.window, source, loading.now)) return;
  const std::optional<GapSide> side = find_gap(erased.window, source, loading.now);

  const bool is_whole_copy =
      source.is_set_by_run && !source.filtered && !inputs_of(loading.context, nullptr).windowed;
  bool whole_partitions = type != Type::kInt64;
  for (const Interval& interval : erased.window.intervals) {
    whole_partitions = whole_partitions && interval.low && lower_edge(*interval.low, type).aligned_to(grain);
  }
  const ValueRange rounded = with_lows(source, [&](End& low) {
    const Point start = type == Type::kDate ? lower_edge(low, type) : assume_type(low.point, type);
    if (!start.aligned_to(grain)) low = {floored(start, grain), true, low.test};
  });
  if (side && (!whole_partitions || find_gap(erased.window, rounded, loading.now))) {
    load.loss = conflict(shape, erased, source, gap_between(erased.window, source, *side));
    load.loss->remedy = align_with_source(loading, erased, source, *side);
    if (is_whole_copy) load.loss->doubt = Doubt::kWholeSnapshot;
    if (side == GapSide::kAfter && is_never_loaded(erased.window, source))
      load.loss->doubt = Doubt::kNeverLoaded;
    return;
  }
  // A whole copy that is stamped with the run's time takes the place of the earlier copy of its period.
  if (is_whole_copy) return;
  // A deleted value that the source does give may still lack the rows from before its window.
  ValueRange deleted = continuous(erased.window, type);
  ValueRange rows = rows_behind(continuous(source, type));
  if (type == Type::kDate) deleted.grid = std::max(deleted.grid, TimeUnit::kDay);
  for (Interval& interval : rows.intervals) interval.high.reset();
  if (!side && (!rows.bounded() || find_gap(deleted, rows, loading.now) != GapSide::kBefore)) return;
  if (erased.window.is_from_batch && holds_whole_periods(loading, erased.column, source)) return;
  const ValueRange& shown = side ? source : rows;
  load.partial_partition = conflict(shape, erased, side ? source : rows_behind(continuous(source, type)),
                                    gap_between(side ? erased.window : deleted, shown, GapSide::kBefore));
  using Fault = remedy::StartOnPartition::Fault;
  // A delete that starts inside a partition has made no room for the rest of it.
  const TimeUnit least = type == Type::kDate ? TimeUnit::kDay : source.grid;
  const TimeUnit unit =
      std::max(whole_partitions || erased.window.is_from_batch ? grain : least, source.grid);
  remedy::StartOnPartition start_anew{Fault::kStartsInside, unit,
                                      starts_of(loading.context, loading.feed, erased.column)};
  const auto is_local_midnight = [](const Interval& interval) {
    if (!interval.low) return false;
    const std::vector<Step>& steps =
        (interval.low->rows_from ? *interval.low->rows_from : interval.low->point).steps;
    return !steps.empty() && steps.back().kind == Step::Kind::kFromLocal;
  };
  if (std::ranges::any_of(source.intervals, is_local_midnight)) start_anew.fault = Fault::kZonesDiffer;
  const auto misses_first_instant = [&](const Interval& interval) {
    if (!interval.low) return false;
    const Point start = interval.low->rows_from.value_or(lower_edge(*interval.low, type));
    if (start.steps.empty()) return false;
    const Point before = shifted(start, -1);
    // Only the newest value of the replaced column itself is where a partition starts: `MAX(picked)` lies
    // inside the day that `DATE(picked)` replaces.
    return before.anchored_on(Anchor::Kind::kWatermark)
               ? before.steps.empty() && same_name(before.anchor->column, erased.column) &&
                     source.grid >= grain
               : before.aligned_to(std::max(grain, source.grid));
  };
  if (std::ranges::any_of(source.intervals, misses_first_instant))
    start_anew.fault = Fault::kMissesFirstInstant;
  if (start_anew.fault == Fault::kStartsInside && !erased.window.is_from_batch &&
      !starts_meet(erased.window, source, type, unit))
    start_anew.starts.clear();
  load.partial_partition->remedy = {std::move(start_anew), {}, {}, {{Assumption::Kind::kSourceKeepsRows}}};
}

// `DELETE ... WHERE ts >= now - 36 hours`, and then a load of the same: the load's `now` is a moment later.
void find_drift(const LoadContext& loading, const TargetWindow& erased, Shape shape, Load& load) {
  const ValueRange source = loading.feed.window_for(erased.column, InsertedValues::Rows::kAll);
  const auto runs_with_the_clock = [](const ValueRange& window) {
    return window.intervals.size() == 1 && window.has_lower_bound() &&
           window.intervals[0].low->point.runs_with_the_clock();
  };
  if (!runs_with_the_clock(erased.window) || !runs_with_the_clock(source) || !erased.window.exact ||
      !source.filtered || source.grid > TimeUnit::kSecond)
    return;
  const Point& deleted = erased.window.intervals[0].low->point;
  const Point& loaded = source.intervals[0].low->point;
  const std::optional<Range> apart = distance(deleted, loaded);
  if (apart->least != 0 || apart->most != 0 || deleted.anchor->clock_reading == loaded.anchor->clock_reading)
    return;
  const bool loses = deleted.anchor->clock_reading < loaded.anchor->clock_reading;
  if (!loses && (shape == Shape::kKeyedMerge || !source.exact)) return;
  WindowConflict& found = (loses ? load.loss : load.duplicates).emplace(conflict(shape, erased, source, {}));
  found.is_between_readings = true;
  found.remedy = align_with_source(loading, erased, source, GapSide::kBefore);
}

}  // namespace

void compare_with_on(const LoadContext& loading, const Relation& merge, const Source& target, Load& load) {
  Context& context = loading.context;
  Scope& scope = *merge.scope;
  std::vector<ColumnRef> columns;
  for (const TimeFilter& filter : time_filters(context, scope)) columns.push_back(filter.column);
  if (const Partitioning* partitions = loading.table.partitions();
      partitions != nullptr && partitions->kind == Partitioning::Kind::kIntegerRange) {
    columns.push_back({&target, find_column(context.graph, *target.relation, partitions->column)});
  }
  for (const ColumnRef& column : columns) {
    if (column.source != &target || load.duplicates) continue;
    find_duplicates(loading, target_window(context, scope.where, scope, column), Shape::kKeyedMerge, load);
  }
}

void compare_with_erasure(const LoadContext& loading, const TargetWindow& erased, Shape shape, Load& load) {
  if (is_retention(erased.window, loading.feed.window_for(erased.column, InsertedValues::Rows::kAll))) return;
  find_loss(loading, erased, shape, load);
  if (shape != Shape::kKeyedMerge) find_duplicates(loading, erased, shape, load);
  if (!load.loss && !load.duplicates && !load.partial_partition) find_drift(loading, erased, shape, load);
}

void compare_with_wipe(const LoadContext& loading, const ast::MergeClause& clause, const Relation& merge,
                       const Source& target, Load& load) {
  std::vector<std::string_view> columns = loading.feed.columns();
  if (const Partitioning* partitions = loading.table.partitions())
    columns.insert(columns.begin(), partitions->column);
  for (const std::string_view column : columns) {
    const ValueRange source = loading.feed.window_for(column, InsertedValues::Rows::kAll);
    // A fixed start date is where the table's history begins: that is a full sync.
    const auto moves = [](const Interval& interval) {
      return interval.low->point.anchor != nullptr || interval.high;
    };
    if (!source.filtered || !source.has_lower_bound() || source.is_from_batch ||
        !std::ranges::all_of(source.intervals, moves))
      continue;
    if (!is_about_time(source, column)) continue;
    const Shape shape = never_matches(*merge.merge) ? Shape::kOverwrite : Shape::kKeyedMerge;
    load.loss = {shape, std::string(column), source, {}, clause.head};
    if (Column* own = find_column(loading.context.graph, *target.relation, column)) {
      load.loss->remedy =
          bound_clause(loading, target_window(loading.context, nullptr, *merge.target_scope, {&target, own}),
                       source, clause.head);
      // Keys that are matched across dates are synced with one day's snapshot.
      const bool is_one_day = source.intervals.size() == 1 && source.intervals[0].is_single_value();
      if (shape == Shape::kKeyedMerge && is_one_day &&
          match_on(loading.context, merge, {&target, own}).equal_to == nullptr)
        load.loss->doubt = Doubt::kWholeSnapshot;
    }
    return;
  }
}

}  // namespace prunelint
