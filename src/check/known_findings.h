#pragma once

#include "check/load_pairs.h"

namespace prunelint {

// Takes out of `now` the findings that `before` has too, and counts them and those that are mended.
void drop_known_findings(const Results& before, const ChangedFiles& files, const Renames& renames,
                         Results& now);

// BigQuery refuses the statement of such a finding.
bool stops_every_run(const Finding& finding);

}  // namespace prunelint
