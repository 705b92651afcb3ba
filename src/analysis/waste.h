#pragma once

#include "analysis/facts.h"

namespace prunelint {

// What a statement does with the rows it reads.
enum class Duty : uint8_t { kQuery, kLoad, kRebuild };

// Gives each read the one cost rule that names its most specific cause.
void assign_waste(StatementFacts& facts, Duty duty, bool strict);

}  // namespace prunelint
