
#include "lsp/features.h"
#include "report/style.h"
#include "text/unicode.h"

namespace prunelint::lsp {
namespace {

int level_of(Severity severity) {
  if (severity == Severity::kError) return 1;
  return severity == Severity::kWarning ? 2 : 3;
}

std::string message_of(const Finding& finding) {
  std::string message = one_line(finding.message);
  for (const auto& [name, text] : cost_lines(finding)) message += formatted("\n{}: {}", name, one_line(text));
  if (finding.fix) message += "\nhelp: " + one_line(advice_of(*finding.fix));
  if (finding.fix && !finding.fix->snippet.empty()) message += "\n" + finding.fix->snippet;
  return valid_utf8(message);
}

}  // namespace

Location shown_place(const OpenDocument& document, const Finding& finding, const SourcePtr& buffer) {
  if (document.holds(finding.primary.location)) return finding.primary.location;
  const uint32_t start = document.holds(finding.scope) ? finding.scope.span.begin : 0;
  return {buffer, buffer->line(buffer->position(start).line)};
}

Json diagnostic_of(const Session& session, const Finding& finding, const Location& place) {
  Json diagnostic{{"range", session.range_of(place)},
                  {"severity", level_of(finding.severity)},
                  {"code", finding.rule},
                  {"source", "prunelint"},
                  {"message", message_of(finding)}};
  if (const std::string& page = rule_page_uri(finding.rule); !page.empty())
    diagnostic["codeDescription"]["href"] = page;
  std::vector<Label> labels = finding.related;
  if (place != finding.primary.location) labels.insert(labels.begin(), finding.primary);
  for (const auto& [location, text] : labels) {
    diagnostic["relatedInformation"].push_back(
        {{"location", {{"uri", session.uri_of(*location.file)}, {"range", session.range_of(location)}}},
         {"message", text.empty() ? "here" : valid_utf8(text)}});
  }
  return diagnostic;
}

Json diagnostics_of(Session& session, const OpenDocument& document) {
  const auto buffer = std::make_shared<SourceFile>(document.path, session.text_of(document));
  Json diagnostics = Json::array();
  for (const std::string& error : document.results->errors) {
    diagnostics.push_back({{"range", session.range_of({buffer, buffer->line(1)})},
                           {"severity", level_of(Severity::kError)},
                           {"source", "prunelint"},
                           {"message", valid_utf8("not checked: " + error)}});
  }
  for (const Finding& finding : document.results->findings)
    diagnostics.push_back(diagnostic_of(session, finding, shown_place(document, finding, buffer)));
  return diagnostics;
}

}  // namespace prunelint::lsp
