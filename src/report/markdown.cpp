// A pull request comment. All that comes from the checked files stands in a code block, where it is inert.
#include <algorithm>

#include "report/formats.h"
#include "report/style.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t kMostBytes = 55'000;

std::string fence_for(std::string_view text) {
  size_t longest = 2;
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  std::string fence(longest + 1, '`');
  return fence;
}

}  // namespace

void write_markdown(std::ostream& out, const Results& results) {
  out << "### prunelint\n\n" << summary_line(results, {}) << '\n';
  std::string remarks = changes_line(results);
  for (const std::string& error : results.errors)
    remarks += remarks.size() < kMostBytes / 10 ? "error: " + printable(one_line(error)) + '\n' : "";
  if (!remarks.empty()) out << formatted("\n{0}text\n{1}{0}\n", fence_for(remarks), remarks);
  if (results.findings.empty()) return;
  out << "\n| Rule | Severity | Findings |\n|---|---|--:|\n";
  for (const RuleCount& row : count_by_rule(results))
    out << formatted("| `{}` | {} | {} |\n", row.rule, name_of(row.severity), row.count);

  std::vector<const Finding*> worst_first;
  worst_first.reserve(results.findings.size());
  for (const Finding& finding : results.findings) worst_first.push_back(&finding);
  std::ranges::stable_sort(worst_first, std::greater(), &Finding::severity);
  std::string lines;
  size_t shown = 0;
  for (; shown < worst_first.size() && lines.size() < kMostBytes; ++shown) {
    const Finding& finding = *worst_first[shown];
    lines += concise_line(finding) + '\n';
    if (finding.fix && finding.severity != Severity::kNote)
      lines += "  help: " + printable(one_line(advice_of(*finding.fix))) + '\n';
  }
  out << formatted("\n{0}text\n{1}{0}\n", fence_for(lines), lines);
  if (shown < worst_first.size()) out << formatted("\n{} more are left out.\n", worst_first.size() - shown);
}

}  // namespace prunelint
