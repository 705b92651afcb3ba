#include "analysis/values/point.h"

#include <algorithm>
#include <span>

namespace prunelint {
namespace {

Range displacement(const Step& step, bool count_zones) {
  switch (step.kind) {
    case Step::Kind::kShift: return {step.amount, step.amount};
    case Step::Kind::kMonths: {
      const int64_t months = std::clamp<int64_t>(step.amount, -120'000, 120'000);
      const auto [least, most] = std::minmax({months * 28 * kDay, months * 31 * kDay});
      return {least, most};
    }
    case Step::Kind::kFloor: {
      const Micros longest =
          step.grain >= TimeUnit::kMonth ? kDay * 31 * months_in(step.grain) : length_of(step.grain);
      return {1 - longest, 0};
    }
    default: return count_zones ? Range{-14 * kHour, 14 * kHour} : Range{};
  }
}

Range displacement(std::span<const Step> steps, bool count_zones) {
  Range total;
  for (const Step& step : steps) {
    const Range moved = displacement(step, count_zones);
    total = {total.least + moved.least, total.most + moved.most};
  }
  return total;
}

}  // namespace

std::optional<Range> distance(const Point& earlier, const Point& later) {
  if (earlier.anchor_identity() != later.anchor_identity()) return std::nullopt;
  std::span<const Step> from = earlier.steps;
  std::span<const Step> to = later.steps;
  while (earlier.literal == later.literal && !from.empty() && !to.empty() && from.front() == to.front()) {
    from = from.subspan(1);
    to = to.subspan(1);
  }
  const Range start = displacement(from, true);
  const Range end = displacement(to, true);
  const Micros apart = later.literal - earlier.literal;
  return Range{apart + end.least - start.most, apart + end.most - start.least};
}

bool never_after(const Point& point, const Point& other) {
  // Every step keeps order, so a last step that both points share can be dropped.
  if (!point.steps.empty() && !other.steps.empty() && point.steps.back() == other.steps.back()) {
    Point first = point;
    Point second = other;
    first.steps.pop_back();
    second.steps.pop_back();
    if (never_after(first, second)) return true;
  }
  const std::optional<Range> apart = distance(point, other);
  return apart && apart->least >= 0;
}

Range lookback(const Point& point) {
  const Range moved = displacement(point.steps, false);
  return {-moved.most, -moved.least};
}

}  // namespace prunelint
