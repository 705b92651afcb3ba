// Holds an edit to the six verdicts of its load.
#pragma once

#include "check/results.h"

namespace prunelint {

// Adds to the fix's condition what gets worse for late, changed or deleted rows. It returns why the edit has
// to be withheld, which it has if an ordinary run gets worse.
std::string hold_to_verdicts(Finding& finding, const Results& before, const Results& after);

}  // namespace prunelint
