// A window is the set of values that a column can take. It is a union of intervals, and never too narrow.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/values/point.h"

namespace prunelint {

struct End {
  Point point;
  bool inclusive = true;
  std::string_view test;  // the predicate that set it
  // For a truncated column, this is where the rows behind its first value start, if later than that value.
  std::optional<Point> rows_from;
};

// A missing end is unknown. It does not mean that the values go on without limit.
struct Interval {
  std::optional<End> low;
  std::optional<End> high;

  bool is_single_value() const;
};

struct ValueRange {
  std::vector<Interval> intervals{Interval()};
  bool admits_null = true;
  Type type = Type::kUnknown;
  TimeUnit grid = TimeUnit::kMicrosecond;  // Every value is the start of a period of this grain.

  Micros lag = 0;  // Its values have been moved back by up to this much from the dates of their rows.

  bool exact = true;      // Nothing is known to narrow it further, so every value in it can occur.
  bool off_grid = false;  // Its values lie a grain apart, but a zone or a shift has moved them off the grid.
  bool filtered = false;  // A predicate set it, rather than a constant in a select list.
  bool is_set_by_run =
      false;            // The run decides the value (a constant, MIN, MAX, an outer join), not the row.
  bool staged = false;  // It was worked out in an earlier statement.
  bool is_from_batch = false;  // It holds the values that a batch happened to contain.
  bool coarse = false;         // It had too many intervals, so they were merged into one.
  bool united = false;         // It combines several sets of rows, so one bound may stand for others.
  // It comes from a test such as `sent >= '2024-03-01'`, which orders a column of text as text.
  bool may_be_text = false;
  bool assumes_order_is_kept = false;  // It holds except for malformed date text or a change of clocks.

  // The expressions that carried the window here. Past a limit they are dropped and `united` is set.
  std::vector<std::string_view> route;
  void pass_through(std::string_view expression);

  // Returns a window with no value at all, not even NULL.
  static ValueRange none();
  static ValueRange at(const Point& point, std::string_view test = {});
  // Returns an unbounded, inexact window, for a column that is narrowed by something not understood.
  static ValueRange obscured();

  // Whether every interval has at least one end.
  bool bounded() const;
  bool has_lower_bound() const;
  // Whether it is a value such as `CURRENT_DATE() AS copied_on`.
  bool is_day_of_the_run() const {
    return is_set_by_run && !filtered && has_lower_bound() && intervals[0].low->point.anchor &&
           intervals[0].low->point.aligned_to(TimeUnit::kDay);
  }
  // Whether the text states its ends, rather than the batch.
  bool is_stated() const;
  // Returns the first predicate that set one of the ends.
  std::string_view test() const;

  template <typename Visit>
  void for_each_end(Visit visit) const {
    for (const Interval& interval : intervals) {
      if (interval.low) visit(*interval.low);
      if (interval.high) visit(*interval.high);
    }
  }
};

ValueRange intersect(ValueRange a, const ValueRange& b);
ValueRange unite(ValueRange a, const ValueRange& b);

// These return the first value inside an interval and the first one past it, for a column of `type`.
Point lower_edge(const End& low, Type type);
Point upper_edge(const End& high, Type type);

// Whether `outer` is sure to hold every value of `inner`.
bool contains(const ValueRange& outer, const ValueRange& inner);

// The type of the column that both windows are on, guessed from their ends if it is not known.
Type common_type(const ValueRange& a, const ValueRange& b);

}  // namespace prunelint
