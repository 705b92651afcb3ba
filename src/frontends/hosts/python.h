#pragma once

#include "frontends/table.h"

namespace prunelint::hosts {

// One script for each string that there is evidence for as a statement for BigQuery.
FileUnits read_python(const SourcePtr& file, const Surroundings& around);

}  // namespace prunelint::hosts
