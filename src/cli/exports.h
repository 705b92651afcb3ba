// The commands that work on what was exported from BigQuery. They throw InputError.
#pragma once

#include "cli/commands.h"
#include "commands/audit/audit.h"
#include "commands/backfill/plan.h"

namespace prunelint {

int audit_command(const Request& request, audit::Options options, const Presentation& presentation,
                  const Console& console);

int backfill_command(const Request& request, const backfill::Options& options,
                     const Presentation& presentation, const Console& console);

}  // namespace prunelint
