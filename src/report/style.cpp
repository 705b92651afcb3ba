#include "report/style.h"

#include <array>
#include <filesystem>

#include "lint/words.h"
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

std::string uri_reference(const std::string& path) {
  const bool is_absolute = std::filesystem::path(path).is_absolute();
  std::string uri = is_absolute ? (path.starts_with('/') ? "file://" : "file:///") : "";
  for (const char& c : path) {
    // The colon of a drive stays as it is.
    const bool is_plain = is_word_char(c) || std::string_view("-./~").find(c) != std::string_view::npos ||
                          (c == ':' && is_absolute && &c == &path[1]);
    uri += is_plain ? std::string(1, c) : formatted("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

std::string one_line(std::string_view text) { return excerpt(text, 2'000); }

std::string concise_line(const Finding& finding) {
  return printable(formatted("{}: {}[{}]: {}", place_of(finding.primary.location), name_of(finding.severity),
                             finding.rule, one_line(finding.message)));
}

std::vector<std::pair<std::string_view, std::string>> cost_lines(const Finding& finding) {
  std::vector<std::pair<std::string_view, std::string>> lines;
  if (finding.schedule) lines.emplace_back("scheduled query", describe_schedule(*finding.schedule));
  if (!finding.example.empty()) lines.emplace_back("example", finding.example);
  if (!finding.consequence.empty()) lines.emplace_back("cost", finding.consequence);
  if (const std::optional<ReadCost>& cost = finding.cost) {
    lines.emplace_back("now", describe_price(cost->bytes, cost->pricing));
    if (std::string range = describe_range(*cost); !range.empty())
      lines.emplace_back("range", std::move(range));
    if (const std::optional<int64_t>& after = cost->likely_after_fix)
      lines.emplace_back("after the fix", describe_price({0, *after, *after}, cost->pricing));
  }
  return lines;
}

std::string describe_schedule(const Schedule& schedule) {
  if (!schedule.recurs) return formatted("`{}`, which does not recur", schedule.name);
  return formatted("`{}`, {}{}", schedule.name, schedule.text,
                   schedule.timetable ? "" : " (an unknown frequency)");
}

std::string markup_text(std::string_view text) {
  std::string result;
  const std::string plain = printable(text);
  for (std::string_view rest = plain; !rest.empty(); rest.remove_prefix(character_length(rest))) {
    const std::string_view character = rest.substr(0, character_length(rest));
    if (character.size() == 1 && std::string_view("<>&\"'").find(rest[0]) != std::string_view::npos) {
      result += formatted("&#{};", static_cast<int>(rest[0]));
    } else {
      // XML has no U+FFFE or U+FFFF.
      result += character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF" ? "\xEF\xBF\xBD" : character;
    }
  }
  return result;
}

}  // namespace prunelint
