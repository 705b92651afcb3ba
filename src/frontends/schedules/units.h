#pragma once

#include "frontends/schedules/configs.h"
#include "frontends/unit.h"

namespace prunelint::schedules {

// One script for each query of an export. A SELECT with a destination becomes the statement that has the same
// effect.
FileUnits read_units(const SourcePtr& file, const TemplateValues& values, Micros now);

}  // namespace prunelint::schedules
