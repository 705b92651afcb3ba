#pragma once

#include "commands/graph/graph.h"

namespace prunelint::graph {

// Fills in the depths too. The edge that closes a cycle is part of no chain.
void find_chains_and_cycles(Graph& graph);

}  // namespace prunelint::graph
