#pragma once

#include "analysis/plan/operators.h"

namespace prunelint::plan {

// If the test keeps the first rows of each group, as `place = 1` or `day = MAX(day) OVER (...)` does, this
// turns the window function behind it into TopPerGroup, and returns true.
bool apply_pick(const Test& test);

}  // namespace prunelint::plan
