#pragma once

#include <vector>

#include "check/changed_files.h"
#include "check/policy.h"
#include "check/results.h"

namespace prunelint {

// Leaves in `now` the findings that are new or worse than in `before`, and adds those on what reads more or
// no longer fits its table. Both need their statements explained.
void compare(const Results& before, const std::vector<ChangedFile>& changed, const Policy& policy,
             Results& now);

}  // namespace prunelint
