// The FORMAT_DATE patterns whose text can be read back as a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/calendar.h"

namespace prunelint {

struct TimeFormat {
  std::string pattern;  // with %F spelled out
  Grain grain = Grain::kDay;
  bool keeps_order = false;  // texts sort as the times do

  // Only for patterns that name the year and each finer field down to their last.
  static std::optional<TimeFormat> from(std::string_view pattern);

  // Only for a text that the pattern would give back unchanged.
  std::optional<Micros> read(std::string_view text) const;
};

}  // namespace prunelint
