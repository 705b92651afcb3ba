// Handles the FORMAT_DATE patterns whose text can be read back as a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/calendar.h"

namespace prunelint {

struct TimeFormat {
  std::string pattern;  // The pattern, with %F expanded.
  TimeUnit grain = TimeUnit::kDay;
  bool keeps_order = false;  // Formatted texts sort in the same order as their times.

  // Returns nothing unless the pattern has the year and every finer field down to its finest.
  static std::optional<TimeFormat> from(std::string_view pattern);

  // Returns nothing unless formatting the result would give the same text again.
  std::optional<Micros> read(std::string_view text) const;
};

}  // namespace prunelint
