#include "commands/graph/graph.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace prunelint::graph {
namespace {

using EdgeLists = std::vector<std::vector<const Edge*>>;

// The nodes that `start` leads to and that are not `seen`, each after those it leads to.
std::vector<size_t> reach(size_t start, const EdgeLists& lists, size_t Edge::* far_end,
                          std::vector<bool>& seen) {
  std::vector<size_t> finished;
  std::vector<std::pair<size_t, size_t>> path;
  const auto visit = [&](size_t node) {
    if (!seen[node]) path.emplace_back(node, 0);
    seen[node] = true;
  };
  for (visit(start); !path.empty();) {
    auto& [node, next] = path.back();
    if (next < lists[node].size()) {
      visit(lists[node][next++]->*far_end);
    } else {
      finished.push_back(node);
      path.pop_back();
    }
  }
  return finished;
}

struct Route {
  size_t steps = 0;
  size_t scheduled_steps = 0;
  const Edge* last = nullptr;
};

// The best route to each node. `order` has each node before those that it feeds.
template <typename Rank>
std::vector<Route> routes_by(const Rank& rank, const std::vector<size_t>& order, const EdgeLists& incoming) {
  std::vector<Route> routes(order.size());
  std::vector<bool> done(order.size());
  for (const size_t node : order) {
    for (const Edge* edge : incoming[node]) {
      const Route& before = routes[edge->from];
      const Route route{before.steps + 1, before.scheduled_steps + (recurs(edge->schedule) ? 1 : 0), edge};
      if (done[edge->from] && rank(route) > rank(routes[node])) routes[node] = route;
    }
    done[node] = true;
  }
  return routes;
}

Chain chain_along(const Route& route, const std::vector<Route>& routes) {
  Chain chain{{route.last->to}};
  const Schedule* later = nullptr;
  std::vector<const Timetable*> timetables;
  for (const Edge* edge = route.last; edge != nullptr; edge = routes[edge->from].last) {
    chain.nodes.push_back(edge->from);
    if (!recurs(edge->schedule) || std::exchange(later, edge->schedule.get()) == edge->schedule.get())
      continue;
    ++chain.schedules;
    if (later->timetable) timetables.push_back(&*later->timetable);
  }
  std::ranges::reverse(chain.nodes);
  std::ranges::reverse(timetables);
  if (chain.schedules > 1 && timetables.size() == chain.schedules) chain.span = shortest_span(timetables);
  return chain;
}

}  // namespace

void find_chains_and_cycles(Graph& graph) {
  if (graph.edges.empty()) return;
  const size_t count = graph.nodes.size();
  EdgeLists outgoing(count);
  EdgeLists incoming(count);
  for (const Edge& edge : graph.edges) {
    outgoing[edge.from].push_back(&edge);
    incoming[edge.to].push_back(&edge);
  }

  // Start from the sources, so that a cycle is entered where its rows come in.
  std::vector<size_t> starts(count);
  std::iota(starts.begin(), starts.end(), 0);
  std::ranges::stable_partition(starts, [&incoming](size_t node) { return incoming[node].empty(); });
  std::vector<size_t> order;
  std::vector<bool> seen(count);
  for (const size_t start : starts)
    std::ranges::copy(reach(start, outgoing, &Edge::to, seen), std::back_inserter(order));
  std::ranges::reverse(order);

  // This is Kosaraju's algorithm: in that order, the nodes reached backwards from a node form its cycle.
  seen.assign(count, false);
  for (const size_t start : order) {
    std::vector<size_t> members = reach(start, incoming, &Edge::from, seen);
    std::ranges::sort(members);
    if (members.size() > 1) graph.cycles.push_back(std::move(members));
  }
  std::ranges::sort(graph.cycles);

  const auto by_length = [](const Route& route) { return std::pair(route.steps, route.scheduled_steps); };
  const std::vector<Route> longest = routes_by(by_length, order, incoming);
  for (size_t node = 0; node < count; ++node) graph.nodes[node].depth = longest[node].steps;
  graph.chains.push_back(chain_along(std::ranges::max(longest, {}, by_length), longest));

  const auto by_schedules = [](const Route& route) { return std::pair(route.scheduled_steps, route.steps); };
  const std::vector<Route> scheduled = routes_by(by_schedules, order, incoming);
  Chain other = chain_along(std::ranges::max(scheduled, {}, by_schedules), scheduled);
  if (other.schedules > std::max<size_t>(graph.chains[0].schedules, 1))
    graph.chains.push_back(std::move(other));
}

}  // namespace prunelint::graph
