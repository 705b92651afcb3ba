// GitLab's Code Quality report.
#include <filesystem>
#include <map>

#include "check/baseline.h"
#include "data/json.h"
#include "report/formats.h"
#include "text/ascii.h"
#include "text/format.h"
#include "workspace/configs.h"

namespace prunelint {

std::vector<std::string> fingerprints(const Results& results, const std::string& project_folder) {
  std::map<uint64_t, size_t> seen;
  std::vector<std::string> prints;
  for (const Finding& finding : results.findings) {
    const FindingKey key = key_of(finding, project_folder);
    const uint64_t hash =
        hash_name(formatted("{}\n{}\n{}\n{}\n{}", key.path, key.rule, key.model, key.table, key.code));
    prints.push_back(formatted("{:016x}{:04x}", hash, seen[hash]++));
  }
  return prints;
}

void write_gitlab(std::ostream& out, const Results& results, const std::string& project_folder) {
  const std::vector<std::string> prints = fingerprints(results, project_folder);
  out << '[';
  for (const Finding& finding : results.findings) {
    const Location& place = finding.primary.location;

    const std::string path = std::filesystem::path(absolute_path(place.file->path()))
                                 .lexically_proximate(project_folder + "/")
                                 .generic_string();
    const std::string_view severity = finding.severity == Severity::kNote
                                          ? "info"
                                          : (finding.severity == Severity::kError ? "critical" : "major");
    out << (&finding == results.findings.data() ? "\n" : ",\n")
        << formatted(
               R"(  {{"check_name": "{}", "description": {}, "severity": "{}", "fingerprint": "{}", "location": {{"path": {}, "lines": {{"begin": {}, "end": {}}}}}}})",
               finding.rule, json_string(formatted("{}: {}", finding.rule, finding.message)), severity,
               prints[static_cast<size_t>(&finding - results.findings.data())], json_string(path),
               place.file->position(place.span.begin).line, place.file->position(place.span.end).line);
  }
  out << (results.findings.empty() ? "]\n" : "\n]\n");
}

}  // namespace prunelint
