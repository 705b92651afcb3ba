// Scheduled queries that follow one another by the clock alone.
#pragma once

#include <vector>

#include "check/results.h"

namespace prunelint {

struct RaceAt {
  const ExplainedStatement* statement = nullptr;
  std::string table;
  Location name_span;
  Race race;
};

// At most one for each query that recurs: that with the writer which is closest in time.
std::vector<RaceAt> races_among(const std::vector<ExplainedStatement>& statements);

}  // namespace prunelint
