#pragma once

#include "frontends/unit.h"

namespace prunelint {

// Holds an edit to what every edit needs of the text that it lies in, and of that text's way to BigQuery. It
// withholds the edit, or adds to its condition. What one kind of edit needs stands where that kind is
// planned.
void hold_to_needs(const Remedy& remedy, const StatementFacts& facts, const Unit& unit, Spelled& fix);

}  // namespace prunelint
