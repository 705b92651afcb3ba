#include "catalog/quantities.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

using Unit = std::pair<std::string_view, double>;

std::optional<int64_t> parse_quantity(std::string_view text, std::initializer_list<Unit> units, double most) {
  text = trim(text);
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  const std::string_view name = trim(text.substr(static_cast<size_t>(end - text.data())));
  const auto* unit =
      std::ranges::find_if(units, [name](const Unit& each) { return same_name(each.first, name); });
  if (error != std::errc() || unit == units.end()) return std::nullopt;
  const double total = number * unit->second;
  return total >= 0 && total <= most ? std::optional(std::llround(total)) : std::nullopt;
}

}  // namespace

std::optional<int64_t> parse_bytes(std::string_view text) {
  return parse_quantity(text,
                        {{"", 1},
                         {"B", 1},
                         {"kB", 1e3},
                         {"MB", 1e6},
                         {"GB", 1e9},
                         {"TB", 1e12},
                         {"PB", 1e15},
                         {"KiB", 0x1p10},
                         {"MiB", 0x1p20},
                         {"GiB", 0x1p30},
                         {"TiB", 0x1p40},
                         {"PiB", 0x1p50}},
                        0x1p62);
}

std::string describe_bytes(int64_t bytes) {
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  constexpr std::array kUnits = {"B", "kB", "MB", "GB", "TB", "PB"};
  for (; amount >= 999.95 && unit + 1 < kUnits.size(); ++unit) amount /= 1e3;
  std::string number = formatted("{:.1f}", amount);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return formatted("{} {}", number, kUnits.at(unit));
}

std::optional<Micros> parse_duration(std::string_view text) {
  constexpr auto kMinutes = static_cast<double>(kMinute);
  constexpr auto kHours = static_cast<double>(kHour);
  constexpr auto kDays = static_cast<double>(kDay);
  return parse_quantity(text,
                        {{"m", kMinutes},
                         {"min", kMinutes},
                         {"minute", kMinutes},
                         {"minutes", kMinutes},
                         {"h", kHours},
                         {"hour", kHours},
                         {"hours", kHours},
                         {"d", kDays},
                         {"day", kDays},
                         {"days", kDays},
                         {"w", 7 * kDays},
                         {"week", 7 * kDays},
                         {"weeks", 7 * kDays}},
                        36'500 * kDays);
}

}  // namespace prunelint
