// Reasons to think that the source's own window is no bound for its keys.
#pragma once

#include <string_view>

#include "analysis/remedies/remedies.h"

namespace prunelint {

// Whether the window only names the first day of history, while another filter selects the batch.
bool only_starts_history(const BoundRequest& request, const ValueRange& window);

}  // namespace prunelint
