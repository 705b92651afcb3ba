// The project's tables, as the catalog asks for them.
#pragma once

#include <cstdint>

#include "catalog/catalog.h"
#include "frontends/dbt/model.h"

namespace prunelint::dbt {

class Project;

// Whose names the script has: those that were worked out here, or those that dbt gave in a real run.
enum class Naming : uint8_t { kOurs, kDbts };

// For one script, on one thread. `own` beats what the project says of that table.
TableFinder table_finder(const Project& project, References references, TablePtr own, Naming naming);

}  // namespace prunelint::dbt
