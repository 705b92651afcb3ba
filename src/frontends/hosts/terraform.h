#pragma once

#include "frontends/table.h"

namespace prunelint::hosts {

// The tables, views, routines, jobs and scheduled queries that a Terraform file declares.
FileUnits read_terraform(const SourcePtr& file, const Surroundings& around);

}  // namespace prunelint::hosts
