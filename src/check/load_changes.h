// The deployment plan of a change: what differs in each load, and what it lets pass.
#pragma once

#include "check/load_pairs.h"
#include "check/measured.h"

namespace prunelint {

// The dollars a month at the base and now. A load that is not there costs nothing.
std::optional<std::pair<double, double>> dollars_of(const LoadPair& load, const MeasuredLoads* history);

std::vector<LoadChange> changes_in(const std::vector<LoadPair>& loads, const MeasuredLoads* history);

std::vector<Loosening> new_suppressions(const Results& before, const ChangedFiles& files,
                                        const Renames& renames, const Results& now);
// The tables whose scan a source's `meta` has come to allow.
std::vector<Loosening> new_excuses(const std::vector<LoadPair>& loads);

}  // namespace prunelint
