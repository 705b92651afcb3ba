// What a window that moves with the run covers from one run to the next. It is worked out on sample dates.
#pragma once

#include <optional>

#include "analysis/values/window.h"

namespace prunelint {

// One stretch of time, by the first value inside it and the first one past it.
struct Stretch {
  std::optional<Point> start;
  std::optional<Point> end;
};

// It gives nothing for a window with holes in it, as `day IN (today - 1, today - 7)` has.
std::optional<Stretch> stretch_of(const ValueRange& window, Type type);

// The point's value when its anchor has that value. Time zones are left out.
Micros value_at(const Point& point, Micros anchor);

// How far at least a start lies before its anchor. It is negative for `day > MAX(day)`.
Micros reach_of(const Point& start);

// How the windows of two runs on the clock meet, `period` apart. Neither reaches past its own run.
struct Succession {
  std::optional<Micros> gap_before;  // The run at this time starts after the one before it has ended.
  bool overlaps = false;
};
Succession succession_of(const Stretch& window, Micros period);

}  // namespace prunelint
