#pragma once

#include "analysis/facts/facts.h"
#include "analysis/facts/regions.h"
#include "text/source_map.h"

namespace prunelint {

// Keeps the facts of a statement to what its region can vouch for.
StatementFacts within_trust(StatementFacts facts, const Regions& regions, const SourceMap& map);

}  // namespace prunelint
