#include "report/style.h"

#include <array>

#include "text/ascii.h"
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
  const Position at = location.file->position(location.span.begin);
  const std::string& path = location.file->path();
  // GitHub takes a line that starts with two colons for a command.
  return formatted("{}{}:{}:{}", trim(path).starts_with("::") ? "./" : "", path, at.line, at.column);
}

std::string one_line(std::string_view text) { return excerpt(text, 2'000); }

std::string concise_line(const Finding& finding) {
  return printable(formatted("{}: {}[{}]: {}", place_of(finding.primary.location), name_of(finding.severity),
                             finding.rule, one_line(finding.message)));
}

std::string advice_of(const Fix& fix) {
  return fix.condition.empty() ? fix.advice : fix.advice + "; right if " + fix.condition;
}

}  // namespace prunelint
