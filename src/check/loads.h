#pragma once

#include <map>
#include <string>
#include <utility>

#include "check/results.h"

namespace prunelint {

// All that one model, or one file's statements on one table, do in a run.
struct LoadSummary {
  std::string name;
  const ExplainedStatement* first = nullptr;
  const ExplainedRead* target = nullptr;
  bool is_rebuild = false;
  // This is the costliest read of each table, by its role and the last part of its name.
  std::map<std::pair<Role, std::string>, const ExplainedRead*> reads;
};

// By absolute path, and by model or else the last part of the target's name. Queries and views have neither.
using LoadSummaries = std::map<std::pair<std::string, std::string>, LoadSummary>;

LoadSummaries summarise_loads(const Results& results);

}  // namespace prunelint
