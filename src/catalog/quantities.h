// Parses and formats sizes and durations as people write them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/calendar.h"

namespace prunelint {

// `4 TB` is decimal and `1.5 GiB` binary.
std::optional<int64_t> parse_bytes(std::string_view text);

// Returns text in decimal units, such as `328.5 MB`.
std::string describe_bytes(int64_t bytes);
// Adds two amounts that are not negative, and saturates instead of overflowing.
constexpr int64_t sum_of(int64_t a, int64_t b) { return a > INT64_MAX - b ? INT64_MAX : a + b; }

// Parses text such as `72h`, `3 days` or `90m`.
std::optional<Micros> parse_duration(std::string_view text);

}  // namespace prunelint
