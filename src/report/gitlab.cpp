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

void write_gitlab(std::ostream& out, const Results& results, const std::string& project_folder) {
  std::map<uint64_t, size_t> seen;
  out << '[';
  for (const Finding& finding : results.findings) {
    const Location& place = finding.primary.location;
    const FindingKey key = key_of(finding, project_folder);
    // The fingerprint leaves out the line, so that a finding that moves does not count as new.
    const uint64_t hash =
        hash_name(formatted("{}\n{}\n{}\n{}\n{}", key.path, key.rule, key.model, key.table, key.code));
    const size_t copy = seen[hash]++;
    const std::string path = std::filesystem::path(absolute_path(place.file->path()))
                                 .lexically_proximate(project_folder + "/")
                                 .generic_string();
    const std::string_view severity = finding.severity == Severity::kNote
                                          ? "info"
                                          : (finding.severity == Severity::kError ? "critical" : "major");
    out << (&finding == results.findings.data() ? "\n" : ",\n")
        << formatted(
               R"(  {{"check_name": "{}", "description": {}, "severity": "{}", "fingerprint": "{:016x}{:04x}", "location": {{"path": {}, "lines": {{"begin": {}, "end": {}}}}}}})",
               finding.rule, json_string(formatted("{}: {}", finding.rule, finding.message)), severity, hash,
               copy, json_string(path), place.file->position(place.span.begin).line,
               place.file->position(place.span.end).line);
  }
  out << (results.findings.empty() ? "]\n" : "\n]\n");
}

}  // namespace prunelint
