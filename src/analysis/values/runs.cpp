#include "analysis/values/runs.h"

#include <algorithm>

namespace prunelint {
namespace {

// Both ends of each day from 20 December 2025 on. They pass the turn of a year, a quarter and three months.
void for_each_sample(const auto& visit) {
  constexpr Micros kFirstDay = 20'442 * kDay;
  constexpr int kDays = 105;
  for (Micros day = kFirstDay; day < kFirstDay + (kDays * kDay); day += kDay) {
    visit(day);
    visit(day + kDay - kMinute);
  }
}

bool has_long_steps(const Point& point) {
  return std::ranges::any_of(point.steps, [](const Step& step) {
    return step.kind == Step::Kind::kMonths ||
           (step.kind == Step::Kind::kFloor && step.grain > TimeUnit::kDay);
  });
}

}  // namespace

std::optional<Stretch> stretch_of(const ValueRange& window, Type type) {
  std::vector<Stretch> parts;
  for (const Interval& interval : window.intervals) {
    Stretch& part = parts.emplace_back();
    if (interval.low) part.start = lower_edge(*interval.low, type);
    if (interval.high) part.end = upper_edge(*interval.high, type);
  }
  if (parts.empty()) return std::nullopt;
  Stretch whole = std::move(parts.back());
  parts.pop_back();
  const auto meets = [](const std::optional<Point>& end, const std::optional<Point>& start) {
    return end && start && end->identity() == start->identity();
  };
  while (!parts.empty()) {
    const auto next = std::ranges::find_if(parts, [&](const Stretch& part) {
      return meets(whole.end, part.start) || meets(part.end, whole.start);
    });
    if (next == parts.end()) return std::nullopt;
    whole = meets(whole.end, next->start) ? Stretch{whole.start, next->end} : Stretch{next->start, whole.end};
    parts.erase(next);
  }
  return whole;
}

Micros value_at(const Point& point, Micros anchor) {
  Micros time = point.literal;
  if (point.anchor) time = point.anchor->type == Type::kDate ? floor_to(anchor, TimeUnit::kDay) : anchor;
  for (const Step& step : point.steps) {
    if (step.kind == Step::Kind::kShift) time += step.amount;
    if (step.kind == Step::Kind::kMonths) time = add_months(time, step.amount);
    if (step.kind == Step::Kind::kFloor) time = floor_to(time, step.grain);
  }
  return time;
}

Micros reach_of(const Point& start) {
  if (!has_long_steps(start)) return lookback(start).least;
  Micros least = kAllTime;
  for_each_sample([&](Micros anchor) { least = std::min(least, anchor - value_at(start, anchor)); });
  return least;
}

Succession succession_of(const Stretch& window, Micros period) {
  Succession found;
  for_each_sample([&](Micros run) {
    const Micros covered = window.end ? std::min(run, value_at(*window.end, run)) : run;
    const Micros resumed = value_at(*window.start, run + period);
    if (resumed > covered && !found.gap_before) found.gap_before = run + period;
    found.overlaps = found.overlaps || resumed < covered;
  });
  return found;
}

}  // namespace prunelint
