#pragma once

#include "catalog/calendar.h"

namespace prunelint {

// How often a scheduled script runs.
struct Recurrence {
  bool recurs = true;
  double runs_per_month = 0;     // 0 if that is not known
  std::optional<Micros> period;  // the longest wait between two runs
};

struct AnalysisOptions {
  bool strict = false;
  // Also work out what only `explain` shows: every window, and the reads of view definitions.
  bool explain = false;
  Micros now = 0;
  std::optional<Recurrence> schedule;
};

}  // namespace prunelint
