#pragma once

#include <vector>

#include "check/changed_files.h"
#include "check/loads.h"
#include "rules/rule.h"

namespace prunelint {

// A load at the base and now. One of the two is null if it is new or gone.
struct LoadPair {
  const LoadSummary* before = nullptr;
  const LoadSummary* after = nullptr;
  std::vector<std::pair<const ExplainedRead*, const ExplainedRead*>> reads;  // Both sides have these.
};

std::vector<rules::Regression> regressions_in(const std::vector<LoadPair>& loads, const ChangedFiles& files,
                                              const Results& now);
std::vector<LoadChange> changes_in(const std::vector<LoadPair>& loads);

}  // namespace prunelint
