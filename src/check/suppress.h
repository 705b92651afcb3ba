#pragma once

#include "check/results.h"
#include "rules/table.h"

namespace prunelint {

// Removes the findings that a comment or a model's config covers, and returns the suppressions that cover
// none.
std::vector<rules::UnusedSuppression> suppress(Results& results);

}  // namespace prunelint
