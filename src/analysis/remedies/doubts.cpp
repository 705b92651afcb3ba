#include "analysis/remedies/doubts.h"

#include <algorithm>

#include "analysis/feeds/inputs.h"

namespace prunelint {

bool only_starts_history(const BoundRequest& request, const ValueRange& window) {
  const auto is_fixed = [](const ValueRange& each) {
    return each.intervals.size() == 1 && each.intervals[0].low && !each.intervals[0].low->point.anchor;
  };
  const auto moves = [&is_fixed](const TimeFilter& filter) {
    return filter.window.has_lower_bound() && filter.window.intervals.size() == 1 && !is_fixed(filter.window);
  };
  return is_fixed(window) &&
         std::ranges::any_of(inputs_of(request.context, request.target.relation).filters, moves);
}

}  // namespace prunelint
