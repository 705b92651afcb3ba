#include "catalog/calendar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

namespace chrono = std::chrono;

struct GrainFacts {
  std::string_view name;
  Micros length;
  int months;
};

constexpr std::array<GrainFacts, 11> kGrains = {{
    {"MICROSECOND", 1, 0},
    {"MILLISECOND", 1000, 0},
    {"SECOND", kSecond, 0},
    {"MINUTE", kMinute, 0},
    {"HOUR", kHour, 0},
    {"DAY", kDay, 0},
    {"WEEK", 7 * kDay, 0},
    {"ISOWEEK", 7 * kDay, 0},
    {"MONTH", 0, 1},
    {"QUARTER", 0, 3},
    {"YEAR", 0, 12},
}};

Micros floor_multiple(Micros time, Micros step) { return time - (((time % step) + step) % step); }

chrono::year_month_day date_of(Micros time) {
  const Micros day = floor_multiple(std::clamp(time, -kAllTime, kAllTime), kDay) / kDay;
  return chrono::sys_days(chrono::days(day));
}

Micros time_of(chrono::year_month_day date) {
  return chrono::sys_days(date).time_since_epoch().count() * kDay;
}

// Takes one to `most` digits, after `separator` if there is one.
std::optional<int64_t> take_field(std::string_view& text, char separator, size_t most) {
  const size_t start = separator == '\0' ? 0 : 1;
  if (start == 1 && !text.starts_with(separator)) return std::nullopt;
  size_t end = start;
  while (end < text.size() && end - start < most && is_digit(text[end])) ++end;
  const std::optional<int64_t> value = parse_integer(text.substr(start, end - start));
  if (value) text.remove_prefix(end);
  return value;
}

}  // namespace

std::optional<TimeUnit> grain_named(std::string_view part) {
  for (size_t i = 0; i < kGrains.size(); ++i) {
    if (same_name(part, kGrains[i].name)) return static_cast<TimeUnit>(i);
  }
  std::string packed(part);
  std::erase_if(packed, is_space);
  if (same_name(packed, "WEEK(SUNDAY)")) return TimeUnit::kSundayWeek;
  if (same_name(packed, "WEEK(MONDAY)")) return TimeUnit::kMondayWeek;
  return std::nullopt;
}

std::string_view grain_name(TimeUnit grain) { return kGrains[static_cast<size_t>(grain)].name; }
Micros length_of(TimeUnit grain) { return kGrains[static_cast<size_t>(grain)].length; }
int months_in(TimeUnit grain) { return kGrains[static_cast<size_t>(grain)].months; }

Micros floor_to(Micros time, TimeUnit grain) {
  if (grain <= TimeUnit::kDay) return floor_multiple(time, length_of(grain));
  if (grain < TimeUnit::kMonth) {
    const Micros first_week = (grain == TimeUnit::kSundayWeek ? 3 : 4) * kDay;  // 1970 began on a Thursday
    return floor_multiple(time - first_week, length_of(grain)) + first_week;
  }
  const chrono::year_month_day date = date_of(time);
  const unsigned month = static_cast<unsigned>(date.month()) - 1;
  return time_of(date.year() / chrono::month(month - (month % static_cast<unsigned>(months_in(grain))) + 1) /
                 1);
}

Micros add_months(Micros time, int64_t months) {
  chrono::year_month_day date =
      date_of(time) + chrono::months(std::clamp<int64_t>(months, -120'000, 120'000));
  if (!date.ok()) date = date.year() / date.month() / chrono::last;
  return time_of(date) + (time - floor_multiple(time, kDay));
}

Micros add_one(Micros time, TimeUnit grain) {
  return grain >= TimeUnit::kMonth ? add_months(time, months_in(grain)) : time + length_of(grain);
}

Micros ceil_to(Micros time, TimeUnit grain) { return add_one(floor_to(time - 1, grain), grain); }

std::optional<Micros> civil_time(int64_t year, int64_t month, int64_t day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const auto date = chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  return date.ok() ? std::optional(time_of(date)) : std::nullopt;
}

int year_of(Micros time) { return static_cast<int>(date_of(time).year()); }

std::optional<Micros> parse_utc_offset(std::string_view text) {
  if (same_name(text, "UTC") || same_name(text, "Z") || text == "Etc/UTC" || text == "GMT") return 0;
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  const char sign = text[0];
  const std::optional<int64_t> hours = take_field(text, sign, 2);
  const int64_t minutes = take_field(text, ':', 2).value_or(0);
  if (!hours || !text.empty()) return std::nullopt;
  return (sign == '-' ? -1 : 1) * ((*hours * kHour) + (minutes * kMinute));
}

std::optional<Micros> parse_time(std::string_view text) {
  text = trim(text);
  if (text.find('-') != 4) return std::nullopt;
  const int64_t year = take_field(text, '\0', 4).value_or(0);
  const int64_t month = take_field(text, '-', 2).value_or(0);
  const std::optional<Micros> date = civil_time(year, month, take_field(text, '-', 2).value_or(0));
  if (!date || text.empty()) return date;
  Micros time = *date + (take_field(text, text[0] == 'T' ? 'T' : ' ', 2).value_or(0) * kHour);
  time += take_field(text, ':', 2).value_or(0) * kMinute;
  time += take_field(text, ':', 2).value_or(0) * kSecond;
  const size_t before_fraction = text.size();
  if (std::optional<int64_t> fraction = take_field(text, '.', 6)) {
    for (size_t digits = before_fraction - text.size() - 1; digits < 6; ++digits) *fraction *= 10;
    time += *fraction;
  }
  const std::optional<Micros> offset = text.empty() ? 0 : parse_utc_offset(trim(text));
  return offset ? std::optional(time - *offset) : std::nullopt;
}

std::string format_time(Micros time) {
  const chrono::year_month_day date = date_of(time);
  std::string text = formatted("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                               static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const Micros clock = time - floor_multiple(time, kDay);
  if (clock != 0)
    text += formatted(" {:02}:{:02}:{:02}", clock / kHour, clock / kMinute % 60, clock / kSecond % 60);
  if (clock % kSecond != 0) text += formatted(".{:06}", clock % kSecond);
  return text;
}

std::string describe_duration(Micros length) {
  auto index = static_cast<size_t>(TimeUnit::kDay);
  while (length % kGrains[index].length != 0) --index;
  return counted(length / kGrains[index].length, lower_case(kGrains[index].name));
}

std::string describe_wait(Micros length) {
  const Micros minutes = length % kHour;
  if (length < 2 * kHour && length != kHour) return counted(length / kMinute, "minute");
  return describe_duration(length - minutes) +
         (minutes < kMinute ? "" : " " + counted(minutes / kMinute, "minute"));
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace prunelint
