#pragma once

#include "frontends/dataform/graph.h"

namespace prunelint::dataform {

// The layouts of the project's tables, its views, and the tables that its operations create.
Declarations tables_of(const Sources& sources, const Graph& graph);

// Empty for an action that is disabled, or whose JavaScript failed.
Variants action_units(const Sources& sources, const Graph& graph, const Action& action,
                      const Declarations& tables);

}  // namespace prunelint::dataform
