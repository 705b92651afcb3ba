#pragma once

#include "analysis/facts/facts.h"
#include "analysis/names/context.h"

namespace prunelint {

// Finds the scans that cost next to nothing, or that no bound could rightly narrow.
Excuse excuse_for_target(Context& context, const Relation& statement, const StatementFacts& facts,
                         bool is_generated);
Excuse excuse_for_source(Context& context, const Relation& scan, const Read& read);

}  // namespace prunelint
