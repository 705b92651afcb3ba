#pragma once

#include <vector>

#include "check/load_pairs.h"
#include "check/policy.h"

namespace prunelint {

// What reads much more than at the base, or costs more than is allowed. `now` needs its changed loads.
std::vector<rules::Regression> regressions_in(const std::vector<LoadPair>& loads, const ChangedFiles& files,
                                              const Policy& policy, const Results& before,
                                              const Results& now);

}  // namespace prunelint
