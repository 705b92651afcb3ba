#pragma once

#include "frontends/dbt/project.h"
#include "frontends/unit.h"

namespace prunelint::dbt {

// The DML in `on-run-start`, `on-run-end` and the hooks of seeds, none of which belongs to a model.
Variants project_hook_units(const Project& project);

}  // namespace prunelint::dbt
