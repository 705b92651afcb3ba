#include "analysis/remedies/doubts.h"

#include <algorithm>
#include <array>

#include "analysis/feeds/inputs.h"

namespace prunelint {

std::string_view change_time_behind(const BoundRequest& request, std::string_view column) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"_updat", "_modif", "_chang", "_load", "_sync", "_ingest", "_extract"});
  if (request.feed == nullptr) return {};
  for (const Column* base : request.feed->bases_for(column)) {
    const std::string name = "_" + lower_case(base->name);
    if (std::ranges::any_of(kWords,
                            [&name](std::string_view word) { return name.find(word) != std::string::npos; }))
      return base->name;
  }
  return {};
}

bool picks_among_versions(const BoundRequest& request) {
  return std::ranges::any_of(request.context.graph.selects, [](const Relation* relation) {
    return relation->select != nullptr && relation->select->qualify != nullptr;
  });
}

bool only_starts_history(const BoundRequest& request, const Window& window) {
  const auto is_fixed = [](const Window& each) {
    return each.intervals.size() == 1 && each.intervals[0].low && !each.intervals[0].low->point.anchor;
  };
  const auto moves = [&is_fixed](const TimeFilter& filter) {
    return filter.window.has_lower_bound() && filter.window.intervals.size() == 1 && !is_fixed(filter.window);
  };
  return is_fixed(window) &&
         std::ranges::any_of(inputs_of(request.context, request.target.relation).filters, moves);
}

}  // namespace prunelint
