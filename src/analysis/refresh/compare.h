// Compares a load with a full refresh. docs/loads.md defines the scenarios.
#pragma once

#include "analysis/facts/facts.h"
#include "analysis/facts/scenarios.h"

namespace prunelint {

// The statement must have a load.
Scenarios compare_with_refresh(const StatementFacts& statement);

}  // namespace prunelint
