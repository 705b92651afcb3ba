// Functions that keep the order of their argument, as steps that apply to a constant, map a window
// forward to the function's result, or map a test of the result back to the argument.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/values/time_format.h"
#include "analysis/values/window.h"

namespace prunelint {

struct Transform {
  enum class Kind : uint8_t { kShift, kMonths, kFloor, kConvert, kFormat, kParse, kToUnix };

  Kind kind = Kind::kShift;
  Type from = Type::kUnknown;
  Type to = Type::kUnknown;
  int64_t amount = 0;
  TimeUnit grain = TimeUnit::kDay;
  std::string zone;
  TimeFormat format;
  bool assumed = false;  // `from` is a guess from the function, not the declared type
};

using Transforms = std::vector<Transform>;

// The longest period that the steps cut a time to.
TimeUnit cut_of(const Transforms& transforms);
// How far they move a time before they cut it to that period, or in all if they do not cut it.
Micros shift_before_cut(const Transforms& transforms);
std::string zones_in(const Transforms& transforms);

std::optional<Point> apply(const Transforms& transforms, Point point);
ValueRange image(const Transforms& transforms, ValueRange window);
ValueRange preimage(const Transforms& transforms, ValueRange window);

}  // namespace prunelint
