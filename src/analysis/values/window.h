// The values that a column can take: a union of intervals, never narrower than the truth.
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
  // Of a truncated column: where the rows behind its first value start, if that is later than the value.
  std::optional<Point> rows_from;
};

// A missing end is not known, which is not to say that there are values all the way.
struct Interval {
  std::optional<End> low;
  std::optional<End> high;

  bool is_single_value() const;
};

struct Window {
  std::vector<Interval> intervals{Interval()};
  bool admits_null = true;
  Type type = Type::kUnknown;
  Grain grid = Grain::kMicrosecond;  // every value is the start of one of these

  bool exact = true;      // nothing is known to narrow it further, so that all of it can occur
  bool filtered = false;  // a predicate set it, rather than a constant in a select list
  bool stamped = false;   // the run decides the value (a constant, MIN, MAX, an outer join), not the row
  bool staged = false;    // worked out in an earlier statement
  bool observed = false;  // the values that a batch happened to hold
  bool coarse = false;    // it had too many intervals, and is their hull from then on
  bool united = false;    // of several sets of rows, so that one bound may stand for others
  bool lenient = false;   // holds but for malformed date text or a change of clocks

  // The expressions that carried it to this column. Past a limit they are left out, and it counts as
  // `united`.
  std::vector<std::string_view> route;
  void pass_through(std::string_view expression);

  // No value at all, not even NULL.
  static Window none();
  static Window at(const Point& point, std::string_view test = {});
  // Nothing known, because something that is not understood narrows it.
  static Window obscured();

  // Whether each interval has an end.
  bool bounded() const;
  bool has_lower_bound() const;
  // The first predicate behind it.
  std::string_view test() const;

  template <typename Visit>
  void for_each_end(Visit visit) const {
    for (const Interval& interval : intervals) {
      if (interval.low) visit(*interval.low);
      if (interval.high) visit(*interval.high);
    }
  }
};

Window intersect(Window a, const Window& b);
Window unite(Window a, const Window& b);

// The first value inside an interval, and the first one past it, for a column of that type.
Point lower_edge(const End& low, Type type);
Point upper_edge(const End& high, Type type);

// Whether `outer` is sure to hold every value of `inner`.
bool contains(const Window& outer, const Window& inner);

// The type of the column that both windows are on, guessed from their ends if it is not known.
Type common_type(const Window& a, const Window& b);

}  // namespace prunelint
