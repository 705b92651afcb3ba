// Wraps fmt so that only its smallest header is included, and its implementation is compiled once.
#pragma once

#include <fmt/base.h>

#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_arguments(pattern.get(), fmt::make_format_args(arguments...));
}

std::string joined(const std::vector<std::string>& items, std::string_view separator);

// Returns text such as "1 file" or "2 files".
template <typename Integer>
std::string counted(Integer count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace prunelint
