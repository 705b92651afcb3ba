// From the ledger of jobs to jobs and comparisons.
#pragma once

#include "commands/audit/diagnosis.h"
#include "commands/audit/ledger.h"

namespace prunelint::audit {

void rank_jobs(const Ledger& ledger, const Options& options, const Catalog& catalog, const Diagnoser& diagnoser,
                 Report& report);
std::vector<Comparison> compare_around(Micros date, const Ledger& ledger);

}  // namespace prunelint::audit
