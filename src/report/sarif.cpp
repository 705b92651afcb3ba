// SARIF 2.1.0.

#include "report/formats.h"
#include "report/json_values.h"
#include "report/style.h"
#include "rules/table.h"
#include "text/files.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

// In a message, `[a](b)` would be a link, and `{0}` an argument.
Json message(std::string_view words) {
  std::string text;
  const bool looks_linked = words.find("](") != std::string_view::npos;
  for (const char c : valid_utf8(words)) {
    if (looks_linked && (c == '[' || c == ']' || c == '\\')) text += '\\';
    text.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", text}};
}

Json artifact(const SourceFile& file) { return {{"uri", uri_reference(file.path())}}; }

Json region(const SourceFile& file, Span span) {
  const Position start = file.position(span.begin);
  const Position end = file.position(span.end);
  return {{"startLine", start.line},
          {"startColumn", start.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

Json location(const Location& place) {
  return {{"physicalLocation",
           {{"artifactLocation", artifact(*place.file)}, {"region", region(*place.file, place.span)}}}};
}

Json fix_of(const Fix& fix) {
  Json changes = Json::array();
  for (const auto& [file, edits, is_new] : fix.files) {
    Json& change = changes.emplace_back(Json{{"artifactLocation", artifact(*file)}});
    for (const TextEdit& edit : edits)
      change["replacements"].push_back({{"deletedRegion", region(*file, edit.span)},
                                        {"insertedContent", {{"text", valid_utf8(edit.text)}}}});
  }
  return {{"description", message(advice_of(fix))},
          {"artifactChanges", std::move(changes)},
          {"properties", {{"safety", name_of(fix.safety)}}}};
}

Json result_of(const Finding& finding) {
  Json result{{"ruleId", finding.rule},
              {"ruleIndex", rules::named(finding.rule) - rules::all().data()},
              {"level", name_of(finding.severity)},
              {"message", message(finding.message)},
              {"locations", Json::array({location(finding.primary.location)})}};
  for (const Label& label : finding.related) {
    Json related = location(label.location);
    related["id"] = &label - finding.related.data();
    related["message"] = message(label.text);
    result["relatedLocations"].push_back(std::move(related));
  }
  if (finding.fix && !finding.fix->files.empty()) result["fixes"].push_back(fix_of(*finding.fix));
  return result;
}

Json rule_of(const rules::Entry& rule) {
  const bool is_off = rule.usual_severity == Severity::kOff;
  return {{"id", rule.name},
          {"name", rule.name},
          {"shortDescription", {{"text", rule.summary()}}},
          {"fullDescription", {{"text", rule.summary()}}},
          {"help", {{"text", rule.page()}, {"markdown", rule.page()}}},
          {"defaultConfiguration",
           {{"enabled", !is_off}, {"level", is_off ? "warning" : name_of(rule.usual_severity)}}},
          {"properties", {{"tags", Json::array({rule.group})}}}};
}

}  // namespace

void write_sarif(std::ostream& out, const Results& results, std::string_view version) {
  Json run{{"tool", {{"driver", {{"name", "prunelint"}, {"version", version}}}}},
           {"columnKind", "unicodeCodePoints"},
           {"results", Json::array()}};
  for (const rules::Entry& rule : rules::all()) run["tool"]["driver"]["rules"].push_back(rule_of(rule));
  const std::vector<std::string> prints = fingerprints(results, absolute_path("."));
  for (size_t index = 0; index < prints.size(); ++index)
    run["results"].emplace_back(result_of(results.findings[index]))["partialFingerprints"] = {
        {"primaryLocationLineHash", prints[index] + ":1"}};
  Json& invocation = run["invocations"].emplace_back(Json{{"executionSuccessful", results.errors.empty()}});
  for (const std::string& error : results.errors)
    invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", message(error)}});
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({std::move(run)})}};
  out << log.dump(1) << '\n';
}

}  // namespace prunelint
