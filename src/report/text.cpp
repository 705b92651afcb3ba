#include <algorithm>
#include <map>

#include "report/changes.h"
#include "report/excerpt.h"
#include "report/formats.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

void write_details(std::ostream& out, const Finding& finding, const Style& style) {
  const auto last_line = [](const Label& label) {
    return label.location.file->position(label.location.span.end).line;
  };
  uint32_t highest = last_line(finding.primary);
  for (const Label& label : finding.related) highest = std::max(highest, last_line(label));
  const size_t gutter = std::to_string(highest).size() + 1;
  const std::string indent(gutter, ' ');
  const std::string rule = style(Ink::kBlue, indent + " |") + '\n';
  const auto footer = [&](std::string_view name, const std::string& text) {
    out << style(Ink::kBlue, indent + " = ") << style(Ink::kBold, formatted("{}:", name)) << ' '
        << printable(one_line(text)) << '\n';
  };

  out << rule;
  write_excerpt(out, finding.primary, '^', ink_of(finding.severity), gutter, style);
  for (const Label& label : finding.related) {
    out << style(Ink::kBlue, indent + "--> ") << printable(place_of(label.location)) << '\n';
    write_excerpt(out, label, '-', Ink::kBlue, gutter, style);
  }
  for (const auto& [name, text] : cost_lines(finding)) footer(name, text);
  if (finding.fix) {
    const Fix& fix = *finding.fix;
    footer("help", fix.advice);
    for (std::string_view rest = fix.snippet; !rest.empty();) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (line.ends_with('\r')) line.remove_suffix(1);
      out << style(Ink::kBlue, indent + " |") << "     " << style(Ink::kGreen, line) << '\n';
    }
    if (fix.safety == Safety::kSafe) footer("fix", "safe; `--fix` applies it");
    if (fix.safety == Safety::kUnsafe)
      footer("fix", formatted("right if {}; `--fix --unsafe-fixes{}` applies it", fix.condition,
                              finding.severity == Severity::kNote || finding.is_raised
                                  ? formatted(" --select {}", finding.rule)
                                  : ""));
    if (fix.safety == Safety::kManual && !fix.condition.empty()) footer("note", "right if " + fix.condition);
    if (finding.has_probe) footer("check", "`prunelint probe` prints a query to try first");
  }
  out << '\n';
}

// Findings have one cause if their labels and their fixes differ only in names.
std::string cause_of(const Finding& finding) {
  std::string cause = formatted("{} {}", finding.rule, finding.fix ? name_of(finding.fix->safety) : "");
  if (finding.primary.text.empty())
    return cause + finding.message +
           (finding.rule == "syntax-error" ? place_of(finding.primary.location) : "");
  if (finding.stake == Severity::kError)
    return cause + (finding.fix ? finding.fix->advice.substr(0, finding.fix->advice.find('`')) : "");
  bool is_name = false;
  for (const char c : finding.primary.text) {
    is_name = is_name != (c == '`');
    if (!is_name) cause += c;
  }
  return cause;
}

// The worst come first, and the order within a severity stays. What only stops a full refresh can wait for
// what goes wrong tonight.
std::vector<std::vector<const Finding*>> grouped(const Results& results) {
  std::vector<std::vector<const Finding*>> groups;
  const auto rank_of = [](const Finding& finding) {
    return std::tuple(finding.severity != Severity::kNote, !finding.is_of_first_build, finding.severity);
  };
  std::map<std::pair<decltype(rank_of(Finding())), std::string>, size_t> positions;
  for (const Finding& finding : results.findings) {
    const auto [position, is_new] =
        positions.try_emplace({rank_of(finding), cause_of(finding)}, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(&finding);
  }
  std::ranges::stable_sort(groups, std::greater(), [&](const auto& group) { return rank_of(*group[0]); });
  return groups;
}

}  // namespace

std::string summary_line(const Results& results, const Style& style) {
  if (results.files == 0)
    return results.errors.empty() ? "No SQL files were found."
                                  : "Nothing was checked: the run is incomplete.";
  std::string tally;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const auto count = static_cast<size_t>(std::ranges::count(results.all(), severity, &Finding::severity));
    if (count > 0)
      tally += (tally.empty() ? "" : ", ") + style(ink_of(severity), counted(count, name_of(severity)));
  }
  if (!results.errors.empty())
    tally += (tally.empty() ? "" : "; ") + style(Ink::kRed, "the run is incomplete");
  return formatted("Checked {} in {}: {}.", counted(results.statements, "statement"),
                   counted(results.files, "file"), tally.empty() ? style(Ink::kGreen, "no findings") : tally);
}

std::string base_line(const Results& results) {
  if (results.base.empty()) return {};
  return formatted(
      "Only what is new or worse than at the base counts: {} there already{}.\n",
      results.known_at_base == 1 ? "1 finding was" : formatted("{} findings were", results.known_at_base),
      results.mended_since_base > 0 ? formatted(", and this change mends {}", results.mended_since_base)
                                    : "");
}

std::string changes_line(const Results& results) {
  if (results.changed_paths.empty()) return {};
  constexpr size_t kMostNamed = 10;
  std::vector<std::string> paths = results.changed_paths;
  std::ranges::sort(paths);
  paths.resize(std::min(paths.size(), kMostNamed));
  const size_t more = results.changed_paths.size() - paths.size();
  return printable(formatted("Fixed {}. Changed {}{}.", counted(results.fixed, "finding"),
                             joined(paths, ", "), more > 0 ? formatted(" and {} more", more) : "")) +
         '\n';
}

std::vector<RuleCount> count_by_rule(const Results& results) {
  std::map<std::pair<std::string_view, Severity>, size_t> counts;
  for (const Finding* finding : results.all()) ++counts[{finding->rule, finding->severity}];
  std::vector<RuleCount> rows;
  rows.reserve(counts.size());
  for (const auto& [key, count] : counts) rows.push_back({key.first, key.second, count});
  std::ranges::stable_sort(rows, std::greater(), &RuleCount::count);
  return rows;
}

void write_statistics(std::ostream& out, const Results& results, const Style& style) {
  const std::vector<RuleCount> rows = count_by_rule(results);
  for (const RuleCount& row : rows)
    out << formatted("{:>{}}  {}{}\n", row.count, std::to_string(rows[0].count).size(),
                     style(ink_of(row.severity), formatted("{:<9}", name_of(row.severity))), row.rule);
  out << summary_line(results, style) << '\n';
  out << changes_line(results);
}

void write_findings_concise(std::ostream& out, const Results& results) {
  for (const Finding& finding : results.findings) out << concise_line(finding) << '\n';
  out << summary_line(results, {}) << '\n' << changes_line(results);
}

void write_findings_text(std::ostream& out, const Results& results, const Style& style,
                         const TextOptions& options) {
  constexpr ptrdiff_t kFewNotes = 10;
  constexpr size_t kFewSyntaxErrors = 3;
  const bool lists_notes =
      options.in_full || options.lists_notes ||
      std::ranges::count(results.findings, Severity::kNote, &Finding::severity) <= kFewNotes;
  std::map<std::string_view, size_t> syntax_errors;
  bool after_line = false;
  for (const std::vector<const Finding*>& group : grouped(results)) {
    for (const Finding* finding : group) {
      const bool is_note = finding->severity == Severity::kNote;
      const std::string& path = finding->primary.location.file->path();
      const size_t ordinal = finding->rule == "syntax-error" ? ++syntax_errors[path] : 0;
      if (ordinal == kFewSyntaxErrors + 1)
        out << printable(path) << ": it has more syntax errors, which `--format concise` lists\n\n";
      if (ordinal > kFewSyntaxErrors || (is_note && !lists_notes)) continue;
      const bool in_full = options.in_full || (!is_note && finding == group[0]);
      if (in_full && after_line) out << '\n';
      out << style(Ink::kBold, place_of(finding->primary.location) + ":") << ' '
          << style(ink_of(finding->severity), formatted("{}[{}]:", name_of(finding->severity), finding->rule))
          << ' ' << style(Ink::kBold, one_line(finding->message)) << '\n';
      if (in_full) write_details(out, *finding, style);
      after_line = !in_full;
    }
  }
  if (after_line) out << '\n';
  write_changes(out, results);
  write_plan(out, results, style, options, lists_notes && results.unshown.empty());
}

}  // namespace prunelint
