#include "report/formats.h"
#include "report/json_values.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

void add_place(Json& object, const SourceFile& file, Span span) {
  const Position start = file.position(span.begin);
  const Position end = file.position(span.end);
  object["path"] = valid_utf8(file.path());
  object["line"] = start.line;
  object["column"] = start.column;
  object["end_line"] = end.line;
  object["end_column"] = end.column;
}

Json to_json(const std::optional<ByteRange>& bytes) {
  return bytes ? Json{{"low", bytes->low}, {"high", bytes->high}, {"likely", bytes->likely}} : Json();
}

Json dollars_json(const std::optional<ByteRange>& bytes, const Pricing& pricing, double runs = 1) {
  if (!bytes || runs <= 0) return nullptr;
  return {{"low", pricing.dollars(bytes->low) * runs},
          {"high", pricing.dollars(bytes->high) * runs},
          {"likely", pricing.dollars(bytes->likely) * runs}};
}

Json price_json(const ByteRange& bytes, const Pricing& pricing) {
  return {{"bytes", to_json(bytes)},
          {"usd", dollars_json(bytes, pricing)},
          {"usd_per_month", dollars_json(bytes, pricing, pricing.runs_per_month)}};
}

Json to_json(const std::optional<ReadCost>& cost) {
  if (!cost) return nullptr;
  Json object = price_json(cost->bytes, cost->pricing);
  object["runs_per_month"] = cost->pricing.runs_per_month > 0 ? Json(cost->pricing.runs_per_month) : Json();
  object["after_fix"] = cost->after_fix ? price_json(*cost->after_fix, cost->pricing) : Json();
  return object;
}

Json to_json(const Fix& fix) {
  std::string message = advice_of(fix);
  if (!fix.snippet.empty()) message += "\n" + fix.snippet;
  Json edits = Json::array();
  for (const FileEdits& file : fix.files) {
    for (const TextEdit& edit : file.edits) {
      add_place(edits.emplace_back(), *file.file, edit.span);
      edits.back()["text"] = valid_utf8(edit.text);
    }
  }
  return {{"safety", name_of(fix.safety)}, {"message", valid_utf8(message)}, {"edits", std::move(edits)}};
}

Json to_json(const Finding& finding) {
  const Location& location = finding.primary.location;
  Json object{{"rule", finding.rule},
              {"severity", name_of(finding.severity)},
              {"message", valid_utf8(finding.message)}};
  add_place(object, *location.file, location.span);
  object["example"] = text_or_null(finding.example);
  object["table"] = text_or_null(finding.table);
  object["role"] = finding.role ? Json(name_of(*finding.role)) : Json();
  object["model"] = text_or_null(finding.model);
  object["schedule"] = finding.schedule ? text_or_null(finding.schedule->name) : Json();
  object["cost"] = to_json(finding.cost);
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
                     {"window", text_or_null(read.window)},
                     {"layout", valid_utf8(read.layout)},
                     {"cost", to_json(read.cost)}});
  }
  const SourceFile& file = *statement.location.file;
  return {{"path", valid_utf8(file.path())},
          {"line", file.position(statement.location.span.begin).line},
          {"kind", valid_utf8(statement.verb)},
          {"model", text_or_null(statement.model)},
          {"schedule", statement.schedule ? text_or_null(statement.schedule->name) : Json()},
          {"procedure", text_or_null(statement.procedure)},
          {"key", statement.key},
          {"grain", statement.grain},
          {"reads", std::move(reads)},
          {"bytes", to_json(statement.bytes)},
          {"usd", dollars_json(statement.bytes, statement.pricing)},
          {"not_analyzed", text_or_null(statement.problem)}};
}

Json to_json(const LoadChange& change) {
  Json differences = Json::array();
  for (const auto& [what, before, after] : change.differences)
    differences.push_back(
        {{"what", valid_utf8(what)}, {"before", text_or_null(before)}, {"after", text_or_null(after)}});
  return {{"load", valid_utf8(change.load)},
          {"differences", std::move(differences)},
          {"usd_per_month_before", value_or_null(change.dollars_before)},
          {"usd_per_month_after", value_or_null(change.dollars_after)}};
}

}  // namespace

void write_findings_json(std::ostream& out, const Results& results, bool with_statistics) {
  out << kJsonOpening;
  write_json_list(out, "findings", results.findings, [](const Finding& finding) { return to_json(finding); });
  if (!results.base.empty()) {
    write_json_list(out, "changed_loads", results.load_changes,
                    [](const LoadChange& each) { return to_json(each); });
    write_json_list(out, "loosened", results.loosened, [](const Loosening& each) {
      return Json{{"place", valid_utf8(each.place)}, {"text", valid_utf8(each.words)}};
    });
  }
  if (with_statistics) {
    Json rows = Json::array();
    for (const RuleCount& row : count_by_rule(results))
      rows.push_back({{"rule", row.rule}, {"severity", name_of(row.severity)}, {"count", row.count}});
    out << ",\n \"statistics\": " << rows.dump();
  }
  const Json summary{{"files", results.files},
                     {"statements", results.statements},
                     {"not_analyzed", results.not_analyzed},
                     {"withheld_edits", results.withheld_edits},
                     {"unknown_layouts", results.unknown_layouts.size()},
                     {"findings", results.all().size()},
                     {"fixed", results.fixed},
                     {"unknown_targets", results.unknown_targets.size()},
                     {"baselined", results.baselined},
                     {"known_at_base", results.known_at_base},
                     {"baseline_gone", results.gone.size()}};
  out << ",\n \"summary\": " << summary.dump() << "}\n";
}

void write_explanation_json(std::ostream& out, const Results& results) {
  out << kJsonOpening;
  write_json_list(out, "statements", results.explained,
                  [](const ExplainedStatement& each) { return to_json(each); });
  out << "}\n";
}

}  // namespace prunelint
