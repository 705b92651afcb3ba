// The one file that compiles fmt itself, so that no fmt library has to be linked.
#define FMT_HEADER_ONLY 1
#include "text/format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace prunelint {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

}  // namespace prunelint
