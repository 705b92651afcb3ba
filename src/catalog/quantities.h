// Sizes and durations as people spell them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/calendar.h"

namespace prunelint {

// `4 TB` is decimal and `1.5 GiB` binary.
std::optional<int64_t> parse_bytes(std::string_view text);

// `328.5 MB`, in decimal units.
std::string describe_bytes(int64_t bytes);
// Of amounts that are not negative. It stops at the largest that there is.
constexpr int64_t sum_of(int64_t a, int64_t b) { return a > INT64_MAX - b ? INT64_MAX : a + b; }

// `72h`, `3 days`, `90m`.
std::optional<Micros> parse_duration(std::string_view text);

}  // namespace prunelint
