// From the ledger of jobs to habits and comparisons.
#pragma once

#include "commands/audit/diagnosis.h"
#include "commands/audit/ledger.h"

namespace prunelint::audit {

void rank_habits(const Ledger& ledger, const Options& options, const Catalog& catalog, const Doctor& doctor,
                 Report& report);
std::vector<Comparison> compare_around(Micros date, const Ledger& ledger);

}  // namespace prunelint::audit
