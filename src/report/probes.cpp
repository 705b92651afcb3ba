// Prints the probes of a run as SQL that can be run as it stands, with all else in comments.
#include <algorithm>
#include "report/formats.h"
#include "text/format.h"

namespace prunelint {
namespace {

void write_comment(std::ostream& out, std::string_view text) {
  std::string line = printable(one_line(text));
  // dbt renders comments too.
  std::ranges::replace(line, '{', '(');
  std::ranges::replace(line, '}', ')');
  out << "-- " << line << '\n';
}

}  // namespace

std::vector<const Finding*> probed_findings(const Results& results) {
  std::vector<const Finding*> probed;
  for (const Finding& finding : results.findings) {
    if (finding.probe || (finding.fix && finding.fix->safety == Safety::kUnsafe)) probed.push_back(&finding);
  }
  return probed;
}

void write_probe(std::ostream& out, const Finding& finding, size_t number) {
  const bool is_own_table =
      !finding.model.empty() && finding.table.find('{') != std::string::npos && finding.role == Role::kTarget;
  write_comment(out,
                formatted("{}. {}: {}{}{}", number, place_of(finding.primary.location), finding.rule,
                          finding.table.empty() ? "" : " on ", is_own_table ? finding.model : finding.table));
  if (!finding.probe) {
    write_comment(out, formatted("No query can test this fix. It is right if {}.", finding.fix->condition));
    return;
  }
  write_comment(out, finding.probe->question);
  const Runnable& script = finding.probe->script;
  if (script.sql.empty()) {
    write_comment(out, formatted("There is no query for this, because {}.", script.obstacle));
    return;
  }
  for (const std::string& line : finding.probe->reading) write_comment(out, line);
  if (script.is_template)
    write_comment(out, formatted("Run it with `dbt show --limit -1 --inline \"$(prunelint probe --only {} "
                                 "PATH)\"`, with the same PATH as now.",
                                 number));
  for (std::string_view rest = script.sql; !rest.empty();) {
    const size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    std::string text(line.substr(0, line.find_last_not_of(" \t\r") + 1));
    std::ranges::replace(text, '\t', ' ');
    out << printable(text) << (rest.empty() && !script.is_template ? ";\n" : "\n");
  }
}

}  // namespace prunelint
