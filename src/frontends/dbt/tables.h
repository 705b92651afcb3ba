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

// It needs a view, an ephemeral model or one that each run replaces.
const Definition& definition_of(const Project& project, const Identity& identity);
bool may_be_ephemeral(const Project& project, const Identity& identity);

}  // namespace prunelint::dbt
