// Dates and times as microseconds since 1970, without zones.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace prunelint {

using Micros = int64_t;

inline constexpr Micros kSecond = 1'000'000;
inline constexpr Micros kMinute = 60 * kSecond;
inline constexpr Micros kHour = 60 * kMinute;
inline constexpr Micros kDay = 24 * kHour;
// This is longer than BigQuery's 10,000 years, but short enough that a sum of a few never overflows.
inline constexpr Micros kAllTime = kDay * 366 * 12'000;

// A lower bound in or before this year is taken to exclude nothing.
inline constexpr int kEpochYear = 1970;

// Grains are ordered from fine to coarse. A week is named for its first day.
enum class TimeUnit : uint8_t {
  kMicrosecond,
  kMillisecond,
  kSecond,
  kMinute,
  kHour,
  kDay,
  kSundayWeek,
  kMondayWeek,
  kMonth,
  kQuarter,
  kYear,
};

std::optional<TimeUnit> grain_named(std::string_view part);
std::string_view grain_name(TimeUnit grain);
// Returns 0 for months, quarters and years, whose length varies.
Micros length_of(TimeUnit grain);
// Returns 0 for weeks and finer grains.
int months_in(TimeUnit grain);

Micros floor_to(Micros time, TimeUnit grain);
Micros add_months(Micros time, int64_t months);
Micros add_one(Micros time, TimeUnit grain);
Micros ceil_to(Micros time, TimeUnit grain);

std::optional<Micros> civil_time(int64_t year, int64_t month, int64_t day);
int year_of(Micros time);

// Parses a date such as `2026-03-01`, with an optional time of day and UTC offset.
std::optional<Micros> parse_time(std::string_view text);
// Parses `UTC`, `Z`, `+02` or `-05:30`.
std::optional<Micros> parse_utc_offset(std::string_view text);
// Writes the date, and the time of day unless it is midnight.
std::string format_time(Micros time);
// Returns text such as `3 days` or `36 hours`.
std::string describe_duration(Micros length);

// Returns text that is exact to the minute, such as `23 hours 45 minutes`.
std::string describe_wait(Micros length);

std::optional<int64_t> parse_integer(std::string_view text);

}  // namespace prunelint
