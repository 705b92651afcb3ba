#include "report/json.h"

#include <nlohmann/json.hpp>

#include "report/text.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(valid_utf8(text)); }

void add_place(Json& object, const SourceFile& file, Span span) {
  const Position start = file.position(span.begin);
  const Position end = file.position(span.end);
  object["path"] = valid_utf8(file.path());
  object["line"] = start.line;
  object["column"] = start.column;
  object["end_line"] = end.line;
  object["end_column"] = end.column;
}

Json to_json(const Fix& fix) {
  std::string message = advice_of(fix);
  if (!fix.snippet.empty()) message += "\n" + fix.snippet;
  Json edits = Json::array();
  for (const TextEdit& edit : fix.edits) {
    Json& object = edits.emplace_back();
    add_place(object, *fix.file, edit.span);
    object["text"] = valid_utf8(edit.text);
  }
  return {{"safety", name_of(fix.safety)}, {"message", valid_utf8(message)}, {"edits", std::move(edits)}};
}

Json to_json(const Finding& finding) {
  const Location& location = finding.primary.location;
  Json object{{"rule", finding.rule},
              {"severity", name_of(finding.severity)},
              {"message", valid_utf8(finding.message)}};
  add_place(object, *location.file, location.span);
  object["table"] = text_or_null(finding.table);
  object["role"] = finding.role ? Json(name_of(*finding.role)) : Json();
  object["model"] = text_or_null(finding.model);
  object["fix"] = finding.fix ? to_json(*finding.fix) : Json();
  return object;
}

Json to_json(const ExplainedStatement& statement) {
  Json reads = Json::array();
  for (const ExplainedRead& read : statement.reads) {
    reads.push_back({{"table", valid_utf8(read.table)},
                     {"role", name_of(read.role)},
                     {"verdict", name_of(read.verdict)},
                     {"reason", read.evidence->reason},
                     {"evidence", name_of(read.evidence->grade)},
                     {"window", text_or_null(read.window)}});
  }
  const SourceFile& file = *statement.location.file;
  return {{"path", valid_utf8(file.path())},
          {"line", file.position(statement.location.span.begin).line},
          {"kind", valid_utf8(statement.kind)},
          {"model", text_or_null(statement.model)},
          {"reads", std::move(reads)},
          {"bytes", nullptr},
          {"not_analyzed", text_or_null(statement.problem)}};
}

// One item to a line, so that a long list is never held twice.
template <typename Item>
void write_list(std::ostream& out, std::string_view name, const std::vector<Item>& items) {
  out << R"({"version": )" << kVersion << ",\n \"" << name << "\": [";
  for (const Item& item : items) out << (&item == items.data() ? "\n  " : ",\n  ") << to_json(item).dump();
  out << (items.empty() ? "]" : "\n ]");
}

}  // namespace

void write_findings_json(std::ostream& out, const Results& results, bool with_statistics) {
  write_list(out, "findings", results.findings);
  if (with_statistics) {
    Json rows = Json::array();
    for (const RuleCount& row : count_by_rule(results))
      rows.push_back({{"rule", row.rule}, {"severity", name_of(row.severity)}, {"count", row.count}});
    out << ",\n \"statistics\": " << rows.dump();
  }
  const Json summary{{"files", results.files},
                     {"statements", results.statements},
                     {"not_analyzed", results.not_analyzed},
                     {"unknown_layouts", results.unknown_layouts.size()},
                     {"findings", results.findings.size()},
                     {"fixed", results.fixed},
                     {"unknown_targets", results.unknown_targets.size()},
                     {"baselined", results.baselined},
                     {"baseline_gone", results.gone.size()}};
  out << ",\n \"summary\": " << summary.dump() << "}\n";
}

void write_explanation_json(std::ostream& out, const Results& results) {
  write_list(out, "statements", results.explained);
  out << "}\n";
}

}  // namespace prunelint
