#pragma once

#include <ostream>

#include "commands/backfill/plan.h"
#include "report/style.h"

namespace prunelint::backfill {

void write_text(std::ostream& out, const Plan& plan, const Style& style);
void write_json(std::ostream& out, const Plan& plan);

}  // namespace prunelint::backfill
