// Reasons to think that the source's own window is no bound for its keys.
#pragma once

#include <string_view>

#include "analysis/remedies/remedies.h"

namespace prunelint {

// The column behind the target's `column`, if its name says that it is the time of a load or a change.
std::string_view change_time_behind(const BoundRequest& request, std::string_view column);

// Whether the source picks one row among several with QUALIFY, so that its keys do come again.
bool picks_among_versions(const BoundRequest& request);

// Whether the window only names the first day of history, while another filter selects the batch.
bool only_starts_history(const BoundRequest& request, const Window& window);

}  // namespace prunelint
