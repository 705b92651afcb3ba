// Finds the tests that set where the window of a loaded column starts.
#pragma once

#include "analysis/facts/remedy.h"
#include "analysis/feeds/feed.h"

namespace prunelint {

// They may lie in the earlier statements that staged the rows.
std::vector<WindowStart> starts_of(Context& context, const InsertedValues& feed, std::string_view column);

// The literal that names the time zone in which the column's value is worked out. It is empty for UTC.
std::string_view zone_of(const InsertedValues& feed, std::string_view column);

}  // namespace prunelint
