// When a scheduled query runs, in UTC.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "catalog/calendar.h"

namespace prunelint {

struct Timetable {
  // If `interval` is set, runs are that far apart, and `phase` is the time of one of them if known.
  Micros interval = 0;
  std::optional<Micros> phase;

  // Otherwise runs start at these sorted times, on each day that is in all four sets below.
  std::vector<Micros> times;
  std::bitset<7> weekdays = ~0ULL;  // Bit 0 is Sunday.
  std::bitset<5> weeks = ~0ULL;     // Bit 0 is days 1 to 7 of a month, bit 1 days 8 to 14, and so on.
  std::bitset<31> days = ~0ULL;
  std::bitset<12> months = ~0ULL;

  double runs_per_month() const;
  // Returns the shortest wait between two runs, or the longest if runs are at least 28 days apart.
  std::optional<Micros> period() const;
  // These find the nearest run at or after, and at or before, `time`. They are empty if none is known.
  std::optional<Micros> next_run(Micros time) const;
  std::optional<Micros> last_run(Micros time) const;

 private:
  bool runs_on(Micros day) const;
};

// Parses App Engine's schedule grammar with BigQuery's additions, and returns nothing for other text.
std::optional<Timetable> parse_timetable(std::string_view text);

struct Passage {
  Micros start;
  Micros length;
};

// These find the least time from a run of the first timetable, through a run of each next one, to the last.
std::optional<Passage> shortest_passage(std::span<const Timetable* const> chain);
std::optional<Micros> shortest_span(std::span<const Timetable* const> chain);

}  // namespace prunelint
