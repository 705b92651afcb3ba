#include "commands/graph/graph.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "catalog/table_name.h"
#include "check/flows.h"
#include "frontends/dbt/relation.h"
#include "text/format.h"

namespace prunelint::graph {
namespace {

bool scans_fully(const ExplainedRead* read) {
  return read != nullptr && read->verdict == Verdict::kFull && !read->is_slight;
}

// Returns the flows into tables. A view that only a catalog defines is fed by the tables read through it.
std::vector<Flow> flows_to_draw(const Results& results) {
  std::vector<Flow> flows = flows_in(results.explained);
  std::ranges::move(flows_in(results.models), std::back_inserter(flows));
  std::erase_if(flows, [](const Flow& flow) {
    // The output of a missing macro is not a table, and the model lists its inputs itself.
    const bool is_from_hole =
        !flow.statement->model.empty() && flow.from.starts_with('{') && last_part(flow.from) == flow.from;
    return flow.to.empty() || is_from_hole;
  });
  std::set<std::string> defined;
  for (const Flow& flow : flows) defined.emplace(last_part(flow.to));
  for (size_t index = flows.size(); index-- > 0;) {
    const Flow flow = flows[index];
    if (flow.read != nullptr && !flow.read->view.empty() &&
        !defined.contains(std::string(last_part(flow.from))))
      flows.push_back({table_key(flow.read->table), flow.from, flow.statement});
  }
  return flows;
}

void add_to(Edge& edge, const Flow& flow) {
  const bool is_full_scan = scans_fully(flow.read);
  if (!edge.place.file || (is_full_scan && !edge.is_full_scan)) {
    const bool has_site = flow.read != nullptr && flow.read->name_span.file;
    edge.place = has_site ? flow.read->name_span : flow.statement->location;
  }
  edge.is_full_scan = edge.is_full_scan || is_full_scan;
  if (!recurs(edge.schedule) && flow.statement->schedule) edge.schedule = flow.statement->schedule;
}

}  // namespace

Graph graph_of(const Results& results) {
  const std::vector<Flow> flows = flows_to_draw(results);
  const std::map<std::string, std::string> names = full_spellings(flows);
  std::map<std::string_view, size_t> positions;
  for (const auto& [spelling, name] : names) positions[name];
  Graph graph{.not_analyzed = results.not_analyzed};
  for (auto& [name, position] : positions) {
    position = graph.nodes.size();
    const bool is_ephemeral = name.starts_with(dbt::kEphemeralPrefix);
    graph.nodes.push_back({is_ephemeral ? formatted("ephemeral.{}", name.substr(dbt::kEphemeralPrefix.size()))
                                        : std::string(name)});
  }

  std::map<std::pair<size_t, size_t>, Edge> edges;
  for (const Flow& flow : flows) {
    const size_t to = positions.at(names.at(flow.to));
    if (flow.from.empty()) {
      if (flow.statement->loads() && scans_fully(flow.statement->reads.data()))
        graph.nodes[to].scanned_by_dml = true;
    } else if (const size_t from = positions.at(names.at(flow.from)); from != to) {
      add_to(edges.try_emplace({from, to}, Edge{from, to}).first->second, flow);
    }
  }
  for (auto& [ends, edge] : edges) graph.edges.push_back(std::move(edge));
  find_chains_and_cycles(graph);
  std::ranges::sort(graph.edges, {}, [&graph](const Edge& edge) {
    return std::tuple(graph.nodes[edge.to].depth, edge.to, edge.from);
  });
  return graph;
}

}  // namespace prunelint::graph
