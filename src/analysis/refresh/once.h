// Whether the batches of consecutive runs leave a gap, or overlap.
#pragma once

#include "analysis/refresh/tally.h"

namespace prunelint::refresh {

void check_for_gaps(const Series& series, const BatchFilter& filter, Tally& tally);
// For a write that stores a row as often as it comes.
void check_for_overlaps(const Series& series, const LoadInput& input, Tally& tally);

// The longest time between two runs that a window on the clock leaves no gap for.
Micros longest_pause(const BatchFilter& filter);

}  // namespace prunelint::refresh
