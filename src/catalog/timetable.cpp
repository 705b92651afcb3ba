#include "catalog/timetable.h"

#include <algorithm>

namespace prunelint {
namespace {

// Figures are taken over the four years from the start of 2024, so that they do not depend on the clock.
constexpr Micros kSampleStart = 19'723 * kDay;
constexpr int kSampleDays = (4 * 365) + 1;
constexpr int kSampleMonths = 48;
constexpr int kSampleRuns = 100;
constexpr double kDaysInMonth = 30;

}  // namespace

bool Timetable::runs_on(Micros day) const {
  if (weekdays.all() && weeks.all() && days.all() && months.all()) return true;
  const Micros month = floor_to(day, TimeUnit::kMonth);
  const auto of_month = static_cast<size_t>((day - month) / kDay);
  // Months are so alike in length that rounding gives their number.
  const auto of_year = static_cast<size_t>((((month - floor_to(day, TimeUnit::kYear)) / kDay) + 5) / 30);
  return weekdays[static_cast<size_t>((day - floor_to(day, TimeUnit::kSundayWeek)) / kDay)] &&
         weeks[of_month / 7] && days[of_month] && months[of_year];
}

double Timetable::runs_per_month() const {
  if (interval > 0) return kDaysInMonth * kDay / static_cast<double>(interval);
  const auto daily = static_cast<double>(times.size());
  if (weeks.all() && days.all() && months.all())
    return daily * kDaysInMonth * static_cast<double>(weekdays.count()) / 7;
  int count = 0;
  for (int day = 0; day < kSampleDays; ++day) count += runs_on(kSampleStart + (day * kDay)) ? 1 : 0;
  return daily * count / kSampleMonths;
}

std::optional<Micros> Timetable::period() const {
  if (interval > 0) return interval;
  std::vector<Micros> waits;
  std::optional<Micros> run = next_run(kSampleStart);
  while (run && waits.size() < times.size() + kSampleMonths) {
    const std::optional<Micros> next = next_run(*run + 1);
    if (next) waits.push_back(*next - *run);
    run = next;
  }
  if (waits.empty()) return std::nullopt;
  const auto [shortest, longest] = std::ranges::minmax(waits);
  return shortest < 28 * kDay ? shortest : longest;
}

std::optional<Micros> Timetable::next_run(Micros time) const {
  if (interval > 0)
    return phase ? std::optional(time + ((((*phase - time) % interval) + interval) % interval))
                 : std::nullopt;
  for (Micros day = floor_to(time, TimeUnit::kDay); day <= time + (kSampleDays * kDay); day += kDay) {
    const auto run = std::ranges::lower_bound(times, time - day);
    if (run != times.end() && runs_on(day)) return day + *run;
  }
  return std::nullopt;
}

std::optional<Micros> Timetable::last_run(Micros time) const {
  if (interval > 0) return next_run(time - interval + 1);
  for (Micros day = floor_to(time, TimeUnit::kDay); day >= time - ((kSampleDays + 1) * kDay); day -= kDay) {
    const auto after = std::ranges::upper_bound(times, time - day);
    if (after != times.begin() && runs_on(day)) return day + *(after - 1);
  }
  return std::nullopt;
}

std::optional<Passage> shortest_passage(std::span<const Timetable* const> chain) {
  std::optional<Passage> shortest;
  Micros from = kSampleStart;
  for (int round = 0; round < kSampleRuns && from < kSampleStart + (kSampleDays * kDay); ++round) {
    std::optional<Micros> end = from;
    for (const Timetable* step : chain) end = end ? step->next_run(*end) : end;
    if (!end) break;
    Micros start = *end;
    for (auto step = chain.rbegin(); step != chain.rend(); ++step)
      start = (*step)->last_run(start).value_or(from);
    if (!shortest || *end - start < shortest->length) shortest = {start, *end - start};
    if (shortest->length == 0) break;
    from = start + 1;
  }
  return shortest;
}

std::optional<Micros> shortest_span(std::span<const Timetable* const> chain) {
  const std::optional<Passage> passage = shortest_passage(chain);
  return passage ? std::optional(passage->length) : std::nullopt;
}

}  // namespace prunelint
