// The graph shows which table feeds which.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/results.h"

namespace prunelint::graph {

struct Node {
  std::string name;
  size_t depth = 0;             // the steps of the longest chain that ends here
  bool scanned_by_dml = false;  // A MERGE, UPDATE or DELETE reads the whole of this table.
};

struct Edge {
  size_t from = 0;
  size_t to = 0;
  bool is_full_scan = false;
  Location place;
  std::shared_ptr<const Schedule> schedule;
};

struct Chain {
  std::vector<size_t> nodes;
  size_t schedules = 0;
  std::optional<Micros> span;  // The time from the start of its first schedule to that of its last.
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Edge> edges;  // They are sorted by the depth of `to`. None leads from a table to itself.
  std::vector<std::vector<size_t>> cycles;  // each holds all the tables that feed one another
  std::vector<Chain> chains;  // The longest chain and, if it differs, the one with the most schedules.
  size_t not_analyzed = 0;
};

// The results must come from a run that collected explanations.
Graph graph_of(const Results& results);

// This also sets each node's depth. An edge that closes a cycle is left out of every chain.
void find_chains_and_cycles(Graph& graph);

}  // namespace prunelint::graph
