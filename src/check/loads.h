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
  const ExplainedLoad* load = nullptr;
  std::vector<const ExplainedStatement*> statements;
  // This is the costliest read of each table, by its role and the last part of its name.
  std::map<std::pair<Role, std::string>, const ExplainedRead*> reads;
};

// By absolute path, and by model or else the last part of the target's name. Queries and views have neither.
using LoadSummaries = std::map<std::pair<std::string, std::string>, LoadSummary>;

// A framework stages its batch in a table that is named after the model's.
bool is_passing(const ExplainedRead& read);

// The key of the summary that holds a statement with a lasting target, or of a model.
LoadSummaries::key_type summary_key_of(const ExplainedStatement& statement);
LoadSummaries summarise_loads(const std::vector<ExplainedStatement>& statements);

}  // namespace prunelint
