#pragma once

#include <memory>
#include <optional>
#include <string>

#include "catalog/timetable.h"
#include "text/source_file.h"

namespace prunelint {

// Of a scheduled query.
struct Schedule {
  std::string name;
  std::string text;  // as it is written
  Location place;
  bool recurs = true;
  std::optional<Timetable> timetable;  // empty if it does not recur, or its text is not understood
  double runs_per_month = 0;           // 0 without a timetable
  std::optional<Micros> period;
  bool is_orchestrated = false;  // Its tasks wait for each other, so the clock does not order them.
};

inline bool recurs(const std::shared_ptr<const Schedule>& schedule) { return schedule && schedule->recurs; }

struct AnalysisOptions {
  bool strict = false;
  // Also keeps what only an explanation shows: every window, and the reads of view definitions.
  bool explain = false;

  Micros now = 0;
  std::shared_ptr<const Schedule> schedule;
};

}  // namespace prunelint
