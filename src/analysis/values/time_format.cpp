#include "analysis/values/time_format.h"

#include <algorithm>
#include <array>

#include "text/ascii.h"

namespace prunelint {
namespace {

constexpr std::string_view kFields = "YmdHMS";
constexpr std::array<TimeUnit, 6> kFieldGrains = {TimeUnit::kYear, TimeUnit::kMonth,  TimeUnit::kDay,
                                                  TimeUnit::kHour, TimeUnit::kMinute, TimeUnit::kSecond};

}  // namespace

std::optional<TimeFormat> TimeFormat::from(std::string_view pattern) {
  TimeFormat format{std::string(pattern)};
  if (const size_t iso = pattern.find("%F"); iso != std::string_view::npos)
    format.pattern.replace(iso, 2, "%Y-%m-%d");
  std::string fields;
  for (size_t i = 0; i < format.pattern.size(); ++i) {
    if (format.pattern[i] == '\\' || format.pattern[i] == '{') return std::nullopt;
    if (format.pattern[i] == '%') fields += format.pattern[++i];
  }
  const std::string_view needed = kFields.substr(0, fields.size());
  if (fields.empty() || !std::ranges::is_permutation(fields, needed)) return std::nullopt;
  format.grain = kFieldGrains[fields.size() - 1];
  format.keeps_order = fields == needed;
  return format;
}

std::optional<Micros> TimeFormat::read(std::string_view text) const {
  std::array<int64_t, 6> values = {0, 1, 1, 0, 0, 0};
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%') {
      if (!text.starts_with(pattern[i])) return std::nullopt;
      text.remove_prefix(1);
      continue;
    }
    const size_t field = kFields.find(pattern[++i]);
    const size_t width = field == 0 ? 4 : 2;
    if (text.size() < width || !std::ranges::all_of(text.substr(0, width), is_digit)) return std::nullopt;
    values[field] = parse_integer(text.substr(0, width)).value_or(0);
    text.remove_prefix(width);
  }
  const std::optional<Micros> date = civil_time(values[0], values[1], values[2]);
  if (!date || !text.empty() || values[0] < 1000 || values[3] > 23 || values[4] > 59 || values[5] > 59)
    return std::nullopt;
  return *date + (values[3] * kHour) + (values[4] * kMinute) + (values[5] * kSecond);
}

}  // namespace prunelint
