// Windows as real dates, for the example that each finding about data has. The dates are always the same.
#pragma once

#include <string>

#include "analysis/facts/load.h"

namespace prunelint {

// 15 March 2026 at 06:00.
inline constexpr Micros kExampleRun = (20'527 * kDay) + (6 * kHour);

// "15 March 2026", "15 March 2026 at 06:00".
std::string date_words(Micros time);
// "February 2025", "the week of 9 March 2026".
std::string period_words(Micros time, TimeUnit unit);
// "a run on 15 March 2026", "when the newest `day` is 15 March 2026, a run".
std::string run_words(const Point& start, Micros at = kExampleRun);
// "from 12 March 2026 on", "12 March 2026 to 14 March 2026".
std::string stretch_words(const Stretch& stretch, Micros at = kExampleRun);

// "a run on ... deletes ... but loads ..., so the rows of ... are lost". It is empty for windows of numbers.
std::string example_of(const WindowConflict& conflict, std::string_view verb, std::string_view harm);
// "a run on ... loads the week of ... only from ...", for a window that starts or ends inside a period.
std::string example_of_cut(const BatchFilter& filter, const Split& split);

}  // namespace prunelint
