#pragma once

#include "analysis/facts/facts.h"

namespace prunelint {

// What a statement does with the rows it reads.
enum class StatementRole : uint8_t { kQuery, kLoad, kRebuild };

// Gives each read the one cost rule that names its most specific cause.
void assign_cost_rules(StatementFacts& facts, StatementRole role, bool strict);

}  // namespace prunelint
