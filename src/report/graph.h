#pragma once

#include <ostream>

#include "commands/graph/graph.h"
#include "report/style.h"

namespace prunelint::graph {

void write_text(std::ostream& out, const Graph& graph, const Style& style);
void write_json(std::ostream& out, const Graph& graph);
void write_mermaid(std::ostream& out, const Graph& graph);
void write_dot(std::ostream& out, const Graph& graph);

}  // namespace prunelint::graph
