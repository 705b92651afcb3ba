// Which table feeds which.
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
  bool scanned_by_dml = false;  // a MERGE, UPDATE or DELETE of it reads all of it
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
  std::optional<Micros> span;  // from the start of its first schedule to that of its last
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<Edge> edges;  // by the depth of what they feed. None leads from a table to itself
  std::vector<std::vector<size_t>> cycles;  // each holds all the tables that feed one another
  std::vector<Chain> chains;                // the longest, and that with the most schedules if it is another
  size_t not_analyzed = 0;
};

// From the results of a run that explains.
Graph graph_of(const Results& results);

}  // namespace prunelint::graph
