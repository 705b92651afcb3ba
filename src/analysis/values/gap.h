// Proof that one window has values that another lacks.
#pragma once

#include <optional>

#include "analysis/values/window.h"

namespace prunelint {

enum class GapSide : uint8_t { kBefore, kBetween, kAfter };

// Where `window` can hold a value outside `cover`. Empty means no, or not known: the proof is a value
// of the anchor for which there is one. No row is taken to be dated after the clock, which is `now`.
std::optional<GapSide> find_gap(const Window& window, const Window& cover, Micros now);

// The values of `window` on that side of `cover`. The result is unbounded if they are no single interval.
Window gap_between(const Window& window, const Window& cover, GapSide side);

// Whether the window, up to the clock, spans more than `length` on every run. In a scheduled query,
// `@run_date` and `@run_time` count as the clock.
bool spans_more_than(const Window& window, Micros length, bool is_scheduled);

// Whether scheduled runs this far apart can get the same start, as two on one day do from `CURRENT_DATE()`.
bool stands_still_for(const Window& window, Micros period);

}  // namespace prunelint
