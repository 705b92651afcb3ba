#include "analysis/values/window.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/values/time_format.h"

namespace prunelint {
namespace {

// Past this many intervals, a window becomes one interval that spans them all.
constexpr size_t kMaxIntervals = 40;

enum class Side : uint8_t { kLow, kHigh };

// The first value at or after `point`, or strictly after it.
Point first_value(const Point& given, bool strictly_after, Type type) {
  // Edges are only compared, so they go without their SQL.
  Point point{given.anchor, given.literal,   given.steps,   given.type,
              given.format, given.alignment, given.is_array};
  TimeUnit grain = type == Type::kDate ? TimeUnit::kDay : TimeUnit::kMicrosecond;
  if (const auto format = point.format.empty() ? std::nullopt : TimeFormat::from(point.format))
    grain = format->grain;
  point = assume_type(std::move(point), type);
  return strictly_after ? advanced(floored(std::move(point), grain), grain) : ceiled(std::move(point), grain);
}

// Whether `end` lets in at least all that `other` does.
bool reaches_as_far(const std::optional<End>& end, const std::optional<End>& other, Side side, Type type) {
  if (!end || !other) return !end;
  if (end->point.anchor_identity() != other->point.anchor_identity()) return false;
  if (side == Side::kHigh) return never_after(upper_edge(*other, type), upper_edge(*end, type));
  return never_after(lower_edge(*end, type), lower_edge(*other, type));
}

bool contains(const Interval& outer, const Interval& inner, Type type) {
  return reaches_as_far(outer.low, inner.low, Side::kLow, type) &&
         reaches_as_far(outer.high, inner.high, Side::kHigh, type);
}

// If two ends cannot be compared, either is sound, but the choice must not depend on their order.
std::optional<End> tighter(const std::optional<End>& a, const std::optional<End>& b, Side side,
                           ValueRange& result) {
  const bool a_is_looser = reaches_as_far(a, b, side, result.type);
  const bool b_is_looser = reaches_as_far(b, a, side, result.type);
  if (a_is_looser && b_is_looser && a) return a->rows_from || b->point.sql.text.empty() ? a : b;
  if (a_is_looser || b_is_looser || !a || !b) return a_is_looser ? b : a;
  const auto rank = [](const End& end) {
    return std::tuple(end.point.anchor != nullptr, !end.point.sql.text.empty(),
                      end.point.anchored_on(Anchor::Kind::kWatermark), end.point.identity());
  };
  const bool keep_a = rank(*a) > rank(*b);
  // A fixed start date does not narrow a window that moves with time.
  const Point& dropped = (keep_a ? b : a)->point;
  if (side == Side::kHigh || dropped.anchor || !(keep_a ? a : b)->point.anchor) result.exact = false;
  return keep_a ? a : b;
}

bool is_empty(const Interval& interval, Type type) {
  return interval.low && interval.high &&
         never_after(upper_edge(*interval.high, type), lower_edge(*interval.low, type));
}

void widen(std::optional<End>& end, const std::optional<End>& other, Side side, Type type) {
  if (reaches_as_far(end, other, side, type)) return;
  end = reaches_as_far(other, end, side, type) ? other : std::nullopt;
}

void limit_size(ValueRange& window) {
  if (window.intervals.size() <= (window.coarse ? 1 : kMaxIntervals)) return;
  window.coarse = true;
  Interval hull = window.intervals.front();
  for (const Interval& interval : window.intervals) {
    widen(hull.low, interval.low, Side::kLow, window.type);
    widen(hull.high, interval.high, Side::kHigh, window.type);
  }
  window.intervals = {std::move(hull)};
  window.exact = false;
}

bool says_nothing(const ValueRange& window) { return window.intervals.size() == 1 && !window.bounded(); }

void merge_origins(ValueRange& a, const ValueRange& b) {
  if (a.type == Type::kUnknown) a.type = b.type;
  a.exact = a.exact && b.exact;
  a.lag = std::max(a.lag, b.lag);
  a.off_grid = a.off_grid || b.off_grid;
  a.is_set_by_run = a.is_set_by_run || b.is_set_by_run;
  a.staged = a.staged || b.staged;
  a.is_from_batch = a.is_from_batch || b.is_from_batch;
  a.assumes_order_is_kept = a.assumes_order_is_kept || b.assumes_order_is_kept;
  a.may_be_text = a.may_be_text || b.may_be_text;
  a.coarse = a.coarse || b.coarse;
  a.united = a.united || b.united;
  for (const std::string_view expression : b.route) a.pass_through(expression);
}

}  // namespace

bool Interval::is_single_value() const {
  return low && high && low->inclusive && high->inclusive && low->point.identity() == high->point.identity();
}

void ValueRange::pass_through(std::string_view expression) {
  constexpr size_t kLongestRoute = 16;
  if (route.size() == kLongestRoute) {
    united = true;
  } else if (std::ranges::none_of(route, [expression](std::string_view each) {
               return each.data() == expression.data() && each.size() == expression.size();
             })) {
    route.push_back(expression);
  }
}

ValueRange ValueRange::none() { return {{}, false}; }

ValueRange ValueRange::at(const Point& point, std::string_view test) {
  const End end{point, true, test};
  return {{{end, end}}, false};
}

ValueRange ValueRange::obscured() {
  ValueRange window;
  window.exact = false;
  return window;
}

bool ValueRange::bounded() const {
  return std::ranges::all_of(intervals,
                             [](const Interval& interval) { return interval.low || interval.high; });
}

bool ValueRange::has_lower_bound() const {
  return !intervals.empty() &&
         std::ranges::all_of(intervals, [](const Interval& interval) { return interval.low.has_value(); });
}

bool ValueRange::is_stated() const {
  bool stated = bounded() && !is_from_batch;
  for_each_end([&stated](const End& end) {
    stated = stated && !end.point.sql.from_data && !end.point.anchored_on(Anchor::Kind::kOpaque);
  });
  return stated;
}

std::string_view ValueRange::test() const {
  std::string_view first;
  for_each_end([&first](const End& end) {
    if (first.empty()) first = end.test;
  });
  return first;
}

ValueRange intersect(ValueRange a, const ValueRange& b) {
  merge_origins(a, b);
  a.admits_null = a.admits_null && b.admits_null;
  a.filtered = a.filtered || b.filtered;
  a.grid = std::max(a.grid, b.grid);
  if (says_nothing(b)) return a;
  if (says_nothing(a)) {
    a.intervals = b.intervals;
    return a;
  }
  std::vector<Interval> overlaps;
  for (const Interval& left : a.intervals) {
    for (const Interval& right : b.intervals) {
      Interval both{tighter(left.low, right.low, Side::kLow, a),
                    tighter(left.high, right.high, Side::kHigh, a)};
      if (!is_empty(both, a.type)) overlaps.push_back(std::move(both));
    }
  }
  a.intervals = std::move(overlaps);
  limit_size(a);
  return a;
}

ValueRange unite(ValueRange a, const ValueRange& b) {
  const bool first = a.intervals.empty();
  const bool mixed_types = !first && a.type != b.type && a.type != Type::kUnknown && b.type != Type::kUnknown;
  merge_origins(a, b);
  a.admits_null = a.admits_null || b.admits_null;
  if (b.intervals.empty()) return a;
  if (!first && a.test().data() != b.test().data()) a.united = true;
  a.filtered = b.filtered && (first || a.filtered);
  a.grid = first ? b.grid : std::min(a.grid, b.grid);
  if (!a.bounded() || !b.bounded() || mixed_types) {
    a.intervals = {Interval()};
    return a;
  }
  for (const Interval& added : b.intervals) {
    if (a.coarse) {
      a.intervals.push_back(added);
      continue;
    }
    if (std::ranges::any_of(a.intervals, [&](const Interval& kept) { return contains(kept, added, a.type); }))
      continue;
    std::erase_if(a.intervals, [&](const Interval& kept) { return contains(added, kept, a.type); });
    a.intervals.push_back(added);
  }
  limit_size(a);
  return a;
}

Point lower_edge(const End& low, Type type) { return first_value(low.point, !low.inclusive, type); }

Point upper_edge(const End& high, Type type) { return first_value(high.point, high.inclusive, type); }

bool contains(const ValueRange& outer, const ValueRange& inner) {
  return std::ranges::all_of(inner.intervals, [&outer](const Interval& part) {
    return std::ranges::any_of(outer.intervals,
                               [&](const Interval& whole) { return contains(whole, part, outer.type); });
  });
}

Type common_type(const ValueRange& a, const ValueRange& b) {
  if (a.type != Type::kUnknown || b.type != Type::kUnknown) return a.type == Type::kUnknown ? b.type : a.type;
  Type guess = Type::kUnknown;
  bool has_time_of_day = false;
  const auto consider = [&](const End& end) {
    const Point& point = end.point;
    if (point.type == Type::kUnknown || has_time_of_day) return;
    has_time_of_day = is_temporal(point.type) && !point.aligned_to(TimeUnit::kDay);
    if (has_time_of_day || guess != Type::kDate) guess = point.type;
  };
  a.for_each_end(consider);
  b.for_each_end(consider);
  return guess;
}

}  // namespace prunelint
