// Workflow commands, which GitHub shows as annotations.
#include "report/formats.h"
#include "report/style.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : printable(text))
    result += special.find(c) != std::string_view::npos ? formatted("%{:02X}", c) : std::string(1, c);
  return result;
}

}  // namespace

void write_github(std::ostream& out, const Results& results) {
  for (const Finding& finding : results.findings) {
    const Location& place = finding.primary.location;
    const Position start = place.file->position(place.span.begin);
    const Position end = place.file->position(place.span.end);
    out << formatted("::{} title=prunelint ({}),file={},line={},endLine={}",
                     finding.severity == Severity::kNote ? "notice" : name_of(finding.severity), finding.rule,
                     escaped(place.file->path(), "%:,"), start.line, end.line);
    if (start.line == end.line) out << formatted(",col={},endColumn={}", start.column, end.column);
    // The log shows the message alone, so it repeats the place.
    out << "::" << escaped(concise_line(finding), "%");
    if (finding.fix) out << "%0Ahelp: " << escaped(one_line(advice_of(*finding.fix)), "%");
    out << '\n';
  }
}

}  // namespace prunelint
