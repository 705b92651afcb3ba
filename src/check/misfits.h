#pragma once

#include "check/load_pairs.h"
#include "rules/rule.h"

namespace prunelint {

// Where a load no longer fits the table that it has stored. `now` has the findings that are new.
std::vector<rules::Misfit> misfits_in(const std::vector<LoadPair>& loads, const ChangedFiles& files,
                                      const Results& before, const Results& now);

}  // namespace prunelint
