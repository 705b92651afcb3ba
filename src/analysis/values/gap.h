// Proves that one window has values that another lacks.
#pragma once

#include <optional>

#include "analysis/values/window.h"

namespace prunelint {

enum class GapSide : uint8_t { kBefore, kBetween, kAfter };

// Finds where `window` can hold a value outside `cover`, by trying sample values of the anchor. An empty
// result means that there is no gap or no proof of one. Rows are assumed not to be dated after `now`.
std::optional<GapSide> find_gap(const ValueRange& window, const ValueRange& cover, Micros now);

// The values of `window` on that side of `cover`. The result is unbounded if they are no single interval.
ValueRange gap_between(const ValueRange& window, const ValueRange& cover, GapSide side);

// Whether the window, up to the clock, spans more than `length` on every run. In a scheduled query,
// `@run_date` and `@run_time` count as the clock.
bool spans_more_than(const ValueRange& window, Micros length, bool is_scheduled);

// Whether runs `period` apart can get the same start, as two runs on one day do from `CURRENT_DATE()`.
bool stands_still_for(const ValueRange& window, Micros period);

}  // namespace prunelint
