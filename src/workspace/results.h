// What a run hands to the renderers.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "analysis/facts.h"
#include "lint/finding.h"

namespace prunelint {

struct ExplainedRead {
  std::string table;
  Role role = Role::kSource;
  Verdict verdict = Verdict::kUnknown;
  const Evidence* evidence = nullptr;
  std::string window;
};

struct ExplainedStatement {
  Location location;
  std::string kind;
  std::vector<ExplainedRead> reads;
  std::string problem;
  std::string model;
};

struct Results {
  std::vector<Finding> findings;
  std::vector<ExplainedStatement> explained;
  std::unordered_set<std::string> unknown_layouts;
  std::vector<std::string> errors;  // files that were named and cannot be read, or cannot be fixed
  std::string diff;
  size_t files = 0;
  size_t statements = 0;
  size_t not_analyzed = 0;
  size_t fixed = 0;

  void take(Results other);
  // By file and place.
  void sort();
  // After `sort`: a fault in a setting that many models share is one finding.
  void drop_repeats();
};

}  // namespace prunelint
