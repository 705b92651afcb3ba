// From the facts of a unit to its findings, each with its remedy spelled and placed in the user's files.
#pragma once

#include "check/policy.h"

namespace prunelint {

std::vector<Finding> findings_for(const StatementFacts& facts, const Unit& unit, const Policy& policy,
                                  const Catalog& catalog);
// These are the findings on the unit's config, or on a problem that kept a part of it from being analysed.
std::vector<Finding> findings_for(const Problem* problem, const Unit& unit, const Policy& policy);

Pricing pricing_for(const StatementFacts& facts, const Config& config);

// The fix is manual if one of its edits lies in text that the user's files do not hold as it is.
Fix placed(Spelled spelled, const SourceMap& map, const Unit::Quoter& quote = {});

}  // namespace prunelint
