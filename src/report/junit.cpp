// A suite for each file, and a case for each finding.
#include <algorithm>

#include "report/formats.h"
#include "report/style.h"
#include "text/format.h"

namespace prunelint {
namespace {

void write_case(std::ostream& out, const Finding& finding) {
  const Location& place = finding.primary.location;
  const Position start = place.file->position(place.span.begin);
  out << formatted("    <testcase name=\"{0} at {1}:{2}\" classname=\"{3}\" file=\"{3}\" line=\"{1}\">\n",
                   finding.rule, start.line, start.column, markup_text(place.file->path()));
  out << formatted("      <failure type=\"{}\" message=\"{}\">{}", name_of(finding.severity),
                   markup_text(one_line(finding.message)), markup_text(concise_line(finding)));
  if (finding.fix) out << "\nhelp: " << markup_text(one_line(advice_of(*finding.fix)));
  out << "</failure>\n    </testcase>\n";
}

}  // namespace

void write_junit(std::ostream& out, const Results& results) {
  const std::vector<Finding>& findings = results.findings;
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  out << formatted("<testsuites name=\"prunelint\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
                   std::max<size_t>(findings.size() + results.errors.size(), 1), findings.size(),
                   results.errors.size());
  if (!results.errors.empty()) {
    out << formatted("  <testsuite name=\"prunelint\" tests=\"{0}\" failures=\"0\" errors=\"{0}\">\n",
                     results.errors.size());
    for (const std::string& error : results.errors)
      out << formatted(
          "    <testcase name=\"input\" classname=\"prunelint\"><error message=\"{}\"/></testcase>\n",
          markup_text(one_line(error)));
    out << "  </testsuite>\n";
  } else if (findings.empty()) {
    out << "  <testsuite name=\"prunelint\" tests=\"1\" failures=\"0\" errors=\"0\">\n"
           "    <testcase name=\"no findings\" classname=\"prunelint\"/>\n  </testsuite>\n";
  }
  for (auto first = findings.begin(); first != findings.end();) {
    const std::string& path = first->primary.location.file->path();
    const auto last = std::find_if(first, findings.end(), [&path](const Finding& each) {
      return each.primary.location.file->path() != path;
    });
    out << formatted("  <testsuite name=\"{0}\" tests=\"{1}\" failures=\"{1}\" errors=\"0\">\n",
                     markup_text(path), last - first);
    for (; first != last; ++first) write_case(out, *first);
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

}  // namespace prunelint
