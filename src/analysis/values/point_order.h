#pragma once

#include <optional>

#include "analysis/values/point.h"

namespace prunelint {

struct Range {
  Micros least = 0;
  Micros most = 0;
};

// Returns the range of `later - earlier` over all runs, or nothing if their anchors differ.
std::optional<Range> distance(const Point& earlier, const Point& later);

bool never_after(const Point& point, const Point& other);

// How far before its anchor a point lies, time zones aside.
Range lookback(const Point& point);

}  // namespace prunelint
