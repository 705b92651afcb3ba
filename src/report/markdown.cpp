// A pull request comment. All that comes from the checked files stands in a code block or span, where it is
// inert.
#include <algorithm>
#include <span>

#include "report/formats.h"
#include "report/style.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t kMostBytes = 40'000;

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

// A bar would end the cell even inside a code span, and a backtick the span.
std::string code_cell(std::string_view text) {
  std::string cell;
  for (const char c : printable(excerpt(text, 100))) {
    if (c != '`') cell += c == '|' ? "¦" : std::string(1, c);
  }
  return cell.empty() ? "–" : "`" + cell + "`";
}

void write_load_changes(std::ostream& out, const std::vector<LoadChange>& changes) {
  constexpr size_t kMostRows = 40;
  if (changes.empty()) return;
  const auto both = [](const std::string& before, const std::string& after) {
    return before == after ? code_cell(after) : code_cell(before) + " → " + code_cell(after);
  };
  out << "\n| Load | Reads | Verdict | Window | Cost a month |\n|---|---|---|---|---|\n";
  for (const LoadChange& change : std::span(changes).first(std::min(changes.size(), kMostRows)))
    out << formatted("| {} | {} | {} | {} | {} |\n", code_cell(change.load), code_cell(change.table),
                     both(change.before.verdict, change.after.verdict),
                     both(change.before.window, change.after.window),
                     both(change.before.cost, change.after.cost));
  if (changes.size() > kMostRows)
    out << formatted("\n{} more changes are left out.\n", changes.size() - kMostRows);
}

}  // namespace

void write_markdown(std::ostream& out, const Results& results) {
  out << "### prunelint\n\n" << summary_line(results, {}) << '\n' << base_line(results);
  write_load_changes(out, results.load_changes);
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
