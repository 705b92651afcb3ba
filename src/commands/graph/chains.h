#pragma once

#include "commands/graph/graph.h"

namespace prunelint::graph {

// This also sets each node's depth. An edge that closes a cycle is left out of every chain.
void find_chains_and_cycles(Graph& graph);

}  // namespace prunelint::graph
