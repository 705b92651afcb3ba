#pragma once

#include "catalog/calendar.h"

namespace prunelint {

struct AnalysisOptions {
  bool strict = false;
  // Also work out what only `explain` shows: every window, and the reads of view definitions.
  bool explain = false;
  Micros now = 0;
};

}  // namespace prunelint
