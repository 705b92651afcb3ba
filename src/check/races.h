// Scheduled queries that follow one another by the clock alone.
#pragma once

#include <vector>

#include "check/results.h"
#include "rules/rule.h"

namespace prunelint {

// A query that recurs has at most one race, which is that with the writer closest in time.
std::vector<rules::Race> races_among(const std::vector<ExplainedStatement>& statements);

}  // namespace prunelint
