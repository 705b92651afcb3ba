// The commands that work on what was exported from BigQuery. They throw InputError.
#pragma once

#include "cli/commands.h"
#include "commands/audit/audit.h"

namespace prunelint {

int audit_command(const Request& request, audit::Options options, const Presentation& presentation,
                  const Console& console);

}  // namespace prunelint
