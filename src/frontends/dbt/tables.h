// Supplies the project's tables to the catalog on demand.
#pragma once

#include <cstdint>

#include "catalog/catalog.h"
#include "frontends/dbt/model.h"

namespace prunelint::dbt {

class Project;

// Says whether a script's table names were worked out by prunelint or given by dbt in a real run.
enum class Naming : uint8_t { kOurs, kDbts };

// The finder serves one script on one thread. `own` overrides what the project says of that table.
TableFinder table_finder(const Project& project, References references, TablePtr own, Naming naming);

}  // namespace prunelint::dbt
