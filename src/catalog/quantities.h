// Sizes and durations as the configuration spells them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "catalog/calendar.h"

namespace prunelint {

// `4 TB` is decimal and `1.5 GiB` binary.
std::optional<int64_t> parse_bytes(std::string_view text);

// `72h`, `3 days`, `90m`.
std::optional<Micros> parse_duration(std::string_view text);

}  // namespace prunelint
