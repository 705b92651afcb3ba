#pragma once

#include <vector>

#include "catalog/table.h"
#include "frontends/hosts/python_values.h"

namespace prunelint::hosts {

// The layout of each `Table` that is given a `TimePartitioning`, and of each table that an operator makes.
std::vector<TablePtr> tables_made_in(const PythonModule& module, const SourcePtr& file);

}  // namespace prunelint::hosts
