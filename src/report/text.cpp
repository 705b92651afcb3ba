#include <algorithm>
#include <map>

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
      footer("fix", formatted("right if {}; `--fix --unsafe-fixes` applies it", fix.condition));
    if (fix.safety == Safety::kManual && !fix.condition.empty()) footer("note", "right if " + fix.condition);
  }
  out << '\n';
}

void write_summary(std::ostream& out, const Results& results, const Style& style, bool has_hidden_details) {
  out << summary_line(results, style) << '\n';
  if (results.files == 0) return;
  out << formatted("{} not analysed; {}.\n", results.not_analyzed,
                   counted(results.unknown_layouts.size(), "unknown layout"));
  if (!results.unknown_layouts.empty()) {
    out << printable(formatted("To supply a layout such as that of `{}`, pass its DDL with --catalog or add "
                               "it to [tables] in prunelint.toml.",
                               excerpt(*std::ranges::min_element(results.unknown_layouts), 120)))
        << '\n';
  }
  const auto fixable = [&results](Safety safety) {
    return std::ranges::count_if(results.findings, [safety](const Finding& finding) {
      return finding.fix && finding.fix->safety == safety;
    });
  };
  if (results.baselined > 0)
    out << formatted("{} in the baseline.\n",
                     counted(results.baselined, results.findings.empty() ? "finding" : "more finding"));
  out << changes_line(results);
  if (const auto safe = fixable(Safety::kSafe)) out << formatted("{} fixable with --fix.\n", safe);
  if (const auto unsafe = fixable(Safety::kUnsafe))
    out << formatted("{} fixable with --fix --unsafe-fixes.\n", unsafe);
  if (has_hidden_details) out << "Add --verbose to see notes in full.\n";
}

}  // namespace

std::string summary_line(const Results& results, const Style& style) {
  if (results.files == 0)
    return results.errors.empty() ? "No SQL files were found."
                                  : "Nothing was checked: the run is incomplete.";
  std::string tally;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const auto count =
        static_cast<size_t>(std::ranges::count(results.findings, severity, &Finding::severity));
    if (count > 0)
      tally += (tally.empty() ? "" : ", ") + style(ink_of(severity), counted(count, name_of(severity)));
  }
  if (!results.errors.empty())
    tally += (tally.empty() ? "" : "; ") + style(Ink::kRed, "the run is incomplete");
  return formatted("Checked {} in {}: {}.", counted(results.statements, "statement"),
                   counted(results.files, "file"), tally.empty() ? style(Ink::kGreen, "no findings") : tally);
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
  for (const Finding& finding : results.findings) ++counts[{finding.rule, finding.severity}];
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

void write_findings_text(std::ostream& out, const Results& results, const Style& style, bool full_notes) {
  bool after_short_note = false;
  bool has_hidden_details = false;
  for (const Finding& finding : results.findings) {
    const bool in_full = finding.severity != Severity::kNote || full_notes;
    if (in_full && after_short_note) out << '\n';
    out << style(Ink::kBold, place_of(finding.primary.location) + ":") << ' '
        << style(ink_of(finding.severity), formatted("{}[{}]:", name_of(finding.severity), finding.rule))
        << ' ' << style(Ink::kBold, one_line(finding.message)) << '\n';
    if (in_full) write_details(out, finding, style);
    after_short_note = !in_full;
    has_hidden_details = has_hidden_details || (!in_full && finding.fix);
  }
  if (after_short_note) out << '\n';
  write_summary(out, results, style, has_hidden_details);
}

}  // namespace prunelint
