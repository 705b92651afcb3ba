// Turns the ledger into ranked recurring jobs, and into comparisons around a date.
#pragma once

#include "commands/audit/diagnosis.h"
#include "commands/audit/ledger.h"

namespace prunelint::audit {

void rank_jobs(const Ledger& ledger, const Options& options, const Catalog& catalog,
               const Diagnoser& diagnoser, Report& report);
std::vector<Comparison> compare_around(Micros date, const Ledger& ledger);

}  // namespace prunelint::audit
