#include "analysis/remedies/spelling.h"

#include <algorithm>
#include <utility>

#include "analysis/names/columns.h"
#include "analysis/names/resolve.h"
#include "text/format.h"

namespace prunelint {
namespace {

std::optional<Point> as_type(Point point, Type type) {
  if (point.type == Type::kUnknown || point.type == type) return assume_type(std::move(point), type);
  if (!is_temporal(point.type) || !is_temporal(type)) return std::nullopt;
  return converted(std::move(point), type);
}

// A moment on the clock moves a start by a partition, or by the coarsest unit that it is cut to.
Point before_the_clock_moved(Point start, TimeUnit partition) {
  TimeUnit jump = partition;
  for (const Step& step : start.steps) {
    if (step.kind == Step::Kind::kFloor) jump = std::max(jump, step.grain);
    if (step.kind == Step::Kind::kMonths) jump = std::max(jump, TimeUnit::kSundayWeek);
  }
  if (jump < TimeUnit::kMonth) return shifted(std::move(start), -length_of(jump));
  if (start.aligned_to(jump)) return shifted_months(std::move(start), -months_in(jump));
  return floored(shifted(std::move(start), -kDay * 31 * months_in(jump)), partition);
}

std::optional<End> rounded_low(End low, const Partitioning& partitions, Type type, bool clock_moved) {
  const bool whole_days =
      type == Type::kDate && (low.point.type == Type::kDate || low.point.type == Type::kUnknown);
  std::optional<Point> point = as_type(std::move(low.point), type);
  if (!point) return std::nullopt;
  if (type == Type::kInt64) {
    if (partitions.range_width > 1) point = shifted(std::move(*point), 1 - partitions.range_width);
    return End{std::move(*point), true};
  }
  const bool keeps_form = whole_days && partitions.grain == TimeUnit::kDay;
  if (whole_days && !keeps_form && !low.inclusive) point = shifted(std::move(*point), kDay);
  point = floored(std::move(*point), partitions.grain);
  if (clock_moved && point->sql.reads_clock)
    point = before_the_clock_moved(std::move(*point), partitions.grain);
  return End{std::move(*point), low.inclusive || !keeps_form};
}

std::optional<End> rounded_high(End high, const Partitioning& partitions, Type type) {
  const bool exact_type =
      high.point.type == type || high.point.type == Type::kUnknown || high.point.aligned_to(TimeUnit::kDay);
  std::optional<Point> point = as_type(std::move(high.point), type);
  if (!point || point->sql.text.empty()) return std::nullopt;
  if (type == Type::kInt64)
    return End{shifted(std::move(*point), std::max<int64_t>(partitions.range_width - 1, 0)), true};
  const bool inclusive = high.inclusive || !exact_type;
  if (inclusive ? type == Type::kDate && partitions.grain == TimeUnit::kDay
                : point->aligned_to(partitions.grain)) {
    return End{std::move(*point), inclusive};
  }
  // Nothing is saved by bounding the present from above.
  if (point->sql.reads_clock && lookback(*point).least <= 0) return std::nullopt;
  return End{advanced(floored(std::move(*point), partitions.grain), partitions.grain), false};
}

std::optional<Predicate> spell(const Interval& interval, const std::string& column, bool lower) {
  if ((interval.low && interval.low->point.sql.text.empty()) ||
      (interval.high && interval.high->point.sql.text.empty()))
    return std::nullopt;
  if (interval.is_single_value()) {
    const Point& value = interval.low->point;
    return Predicate{column + (value.is_array ? keyword(" IN ", lower) : " = ") + value.sql.text};
  }
  if ((interval.low && interval.low->point.is_array) || (interval.high && interval.high->point.is_array))
    return std::nullopt;
  const std::string low = interval.low ? formatted("{} {} {}", column, interval.low->inclusive ? ">=" : ">",
                                                   interval.low->point.sql.text)
                                       : "";
  const std::string high = interval.high
                               ? formatted("{} {} {}", column, interval.high->inclusive ? "<=" : "<",
                                           interval.high->point.sql.text)
                               : "";
  if (low.empty() || high.empty()) return Predicate{low + high};
  if (!interval.low->inclusive || !interval.high->inclusive)
    return Predicate{low + keyword(" AND ", lower) + high, true};
  return Predicate{column + keyword(" BETWEEN ", lower) + interval.low->point.sql.text +
                   keyword(" AND ", lower) + interval.high->point.sql.text};
}

}  // namespace

std::optional<ValueRange> retyped(ValueRange window, Type type) {
  if (type == Type::kUnknown) return window;
  for (Interval& interval : window.intervals) {
    for (std::optional<End>* end : {&interval.low, &interval.high}) {
      if (!*end) continue;
      Point& point = (*end)->point;
      const bool loses_time =
          type == Type::kDate && point.type != Type::kUnknown && !point.aligned_to(TimeUnit::kDay);
      std::optional<Point> typed = loses_time ? std::nullopt : as_type(std::move(point), type);
      if (!typed) return std::nullopt;
      point = std::move(*typed);
    }
  }
  return window;
}

std::optional<ValueRange> rounded_outward(ValueRange window, const Partitioning& partitions, Type type) {
  if (!window.has_lower_bound()) return std::nullopt;
  ValueRange result = ValueRange::none();
  result.type = type;
  for (Interval& interval : window.intervals) {
    Interval wider{rounded_low(std::move(*interval.low), partitions, type, window.staged)};
    if (!wider.low || wider.low->point.sql.text.empty()) return std::nullopt;
    if (interval.high) wider.high = rounded_high(std::move(*interval.high), partitions, type);
    if (wider.high && (wider.high->point.sql.text.empty() || wider.high->point.sql.may_overflow))
      wider.high.reset();
    result = unite(std::move(result), {{std::move(wider)}, false, type});
  }
  result.admits_null = window.admits_null;
  return result.has_lower_bound() ? std::optional(std::move(result)) : std::nullopt;
}

std::optional<Predicate> spell(const ValueRange& window, const std::string& column_sql, bool lower_case) {
  if (window.intervals.empty() || !window.bounded()) return std::nullopt;
  std::vector<Predicate> branches;
  std::string listed;
  for (const Interval& interval : window.intervals) {
    std::optional<Predicate> branch = spell(interval, column_sql, lower_case);
    if (!branch) return std::nullopt;
    branches.push_back(std::move(*branch));
    if (interval.low) listed += (listed.empty() ? "" : ", ") + interval.low->point.sql.text;
  }
  const auto is_listable = [](const Interval& interval) {
    return interval.is_single_value() && !interval.low->point.is_array;
  };
  if (branches.size() > 1 && std::ranges::all_of(window.intervals, is_listable)) {
    branches = {{formatted("{} {} ({})", column_sql, keyword("IN", lower_case), listed)}};
  }
  if (window.admits_null) branches.push_back({column_sql + keyword(" IS NULL", lower_case)});
  if (branches.size() == 1) return branches[0];
  std::string sql;
  for (const Predicate& branch : branches) {
    sql += sql.empty() ? "(" : keyword(" OR ", lower_case);
    sql += branch.compound ? "(" + branch.sql + ")" : branch.sql;
  }
  return Predicate{sql + ")"};
}

Bound bound_from(const Predicate& predicate, const ValueRange& window) {
  Bound bound{predicate.sql, {}, window.route, window.united};
  window.for_each_end([&bound](const End& end) {
    bound.expressions.push_back(end.point.sql.source.empty() ? end.test : end.point.sql.source);
    bound.tests.push_back(end.test);
  });
  return bound;
}

bool means_the_same(Context& context, const ValueRange& window, uint32_t variables_version,
                    const Table& table, Scope* scope) {
  bool same = true;
  window.for_each_end([&](const End& end) {
    for (const VariableUse& use : end.point.sql.variables) {
      const Variable* variable = context.graph.script.variables.find(use.name);
      same =
          same && variable != nullptr && variable->version == use.version && use.version <= variables_version;
      same = same && table.column(use.name) == nullptr;
      same = same &&
             (scope == nullptr || resolve_path(context.graph, {&use.name, 1}, *scope).variable != nullptr);
    }
  });
  return same;
}

bool may_have_other_columns(Graph& graph, const Scope& scope) {
  const auto is_open = [&graph](const Source* source) {
    return ordered_columns(graph, *source->relation) == nullptr;
  };
  return std::ranges::any_of(scope.sources, is_open) ||
         (scope.outer != nullptr && may_have_other_columns(graph, *scope.outer));
}

std::vector<Assumption> assumptions_of_copy(Graph& graph, const ValueRange& window, const Table& table,
                                            const Scope* scope) {
  std::vector<Assumption> assumptions;
  const auto assume = [&assumptions](const Assumption& assumption) {
    if (std::ranges::count(assumptions, assumption) == 0) assumptions.push_back(assumption);
  };
  window.for_each_end([&](const End& end) {
    for (const VariableUse& use : end.point.sql.variables) {
      if (scope != nullptr ? may_have_other_columns(graph, *scope) : !table.all_columns_known)
        assume({Assumption::Kind::kNameIsFree, std::string(use.name)});
    }
    if (end.point.sql.may_overflow) assume({Assumption::Kind::kNoEndOfCalendar});
  });
  return assumptions;
}

bool holds_comment(std::string_view sql) {
  return sql.find("--") != std::string_view::npos || sql.find("/*") != std::string_view::npos ||
         sql.find('#') != std::string_view::npos;
}

}  // namespace prunelint
