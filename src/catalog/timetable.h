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
  // Either runs this far apart, one of them at `phase` if that is known,
  Micros interval = 0;
  std::optional<Micros> phase;

  // or runs at these times, in order, on each day that is in all the sets.
  std::vector<Micros> times;
  std::bitset<7> weekdays = ~0ULL;  // from Sunday
  std::bitset<5> weeks = ~0ULL;     // the first seven days of a month, the second, ...
  std::bitset<31> days = ~0ULL;
  std::bitset<12> months = ~0ULL;

  double runs_per_month() const;
  // A longer window is loaded twice: the shortest wait between two runs, or the longest if they are months
  // apart.
  std::optional<Micros> period() const;
  // At or after, and at or before. Empty if the time of the runs is not known, or there is none.
  std::optional<Micros> next_run(Micros time) const;
  std::optional<Micros> last_run(Micros time) const;

 private:
  bool runs_on(Micros day) const;
};

// App Engine's grammar, with the forms that BigQuery adds. Empty for any other text.
std::optional<Timetable> parse_timetable(std::string_view text);

// The least time from a run of the first to one of the last, with a run of each of the others in turn between
// them.
std::optional<Micros> shortest_span(std::span<const Timetable* const> chain);

}  // namespace prunelint
