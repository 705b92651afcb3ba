#pragma once

#include "analysis/facts/facts.h"
#include "analysis/feeds/feed.h"
#include "analysis/names/context.h"
#include "analysis/remedies/placement.h"

namespace prunelint {

// A remedy is made from one statement. This holds each that a load has to what the rest of the script, and
// the load's other faults, say against it.
void hold_to_surroundings(Context& context, const InsertedValues& feed, const Placement& placement,
                          StatementFacts& facts);

}  // namespace prunelint
