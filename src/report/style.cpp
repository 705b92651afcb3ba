#include "report/style.h"

#include <array>

#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {

std::string Style::operator()(Ink ink, std::string_view text) const {
  constexpr std::array<std::string_view, 6> kCodes = {"1", "1;31", "1;33", "1;32", "1;36", "1;34"};
  return colour ? formatted("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(ink)), printable(text))
                : printable(text);
}

Ink ink_of(Severity severity) {
  if (severity == Severity::kError) return Ink::kRed;
  return severity == Severity::kWarning ? Ink::kYellow : Ink::kCyan;
}

std::string place_of(const Location& location) {
  const Position start = location.file->position(location.span.begin);
  return formatted("{}:{}:{}", location.file->path(), start.line, start.column);
}

}  // namespace prunelint
