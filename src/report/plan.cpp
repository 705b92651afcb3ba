// The last lines of the text report: what was found, and in which order to take it.
#include <algorithm>
#include <map>
#include <ostream>

#include "check/bills.h"
#include "lint/words.h"
#include "report/formats.h"
#include "rules/table.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Findings = std::vector<const Finding*>;

bool has_edit(const Finding* finding) { return finding->fix && finding->fix->safety != Safety::kManual; }

// A measured statement counts once, however many findings it has.
Bill total_of(const Findings& findings) {
  Bill total;
  std::map<std::string_view, size_t> measured;
  for (const Finding* finding : findings) {
    const std::optional<Bill> bill = finding->cost ? bill_of(*finding->cost) : std::nullopt;
    if (bill && (!bill->is_measured || ++measured[finding->written] == 1)) total += *bill;
  }
  return total;
}

bool waits_for_a_refresh(const Findings& findings) {
  return std::ranges::all_of(findings, &Finding::is_of_first_build);
}

void write_steps(std::ostream& out, const Findings& alarms, const Style& style) {
  constexpr size_t kMostSteps = 7;
  std::map<std::string_view, Findings> by_rule;
  for (const Finding* finding : alarms) by_rule[finding->rule].push_back(finding);
  std::vector<std::pair<std::string_view, Findings>> steps(by_rule.begin(), by_rule.end());
  std::ranges::stable_sort(steps, std::greater(), [](const auto& step) {
    const std::string_view group = rules::named(step.first)->group;
    return std::tuple(!waits_for_a_refresh(step.second), group == "correctness", group != "cost",
                      std::ranges::max(step.second, {}, &Finding::severity)->severity,
                      total_of(step.second).likely, step.second.size());
  });
  out << style(Ink::kBold, "What to do first:") << '\n';
  for (size_t index = 0; index < std::min(steps.size(), kMostSteps); ++index) {
    const auto& [rule, findings] = steps[index];
    const Bill bill = total_of(findings);
    const rules::Entry& entry = *rules::named(rule);
    const std::string_view harm =
        entry.foretells_failure
            ? (waits_for_a_refresh(findings) ? "a full refresh fails" : "runs fail")
            : (entry.group == "correctness" ? "wrong data"
                                            : (entry.group == "cost" ? "wasted reads" : "not as meant"));
    out << formatted(
        "  {}. {} ({}): {}, {} with an edit\n", index + 1, style(ink_of(findings[0]->severity), rule),
        bill.likely > 0 ? formatted("about {} a month", describe_dollars(bill.likely)) : std::string(harm),
        counted(findings.size(), "finding"), std::ranges::count_if(findings, has_edit));
  }
  if (steps.size() > kMostSteps)
    out << formatted("  and {}, which `--statistics` counts\n",
                     counted(steps.size() - kMostSteps, "more rule"));
  if (const Bill bill = total_of(alarms); bill.likely > 0)
    out << formatted("Together they bill about {} a month{}. `prunelint loads` ranks all loads.\n",
                     describe_dollars(bill.likely),
                     bill.after_remedy < bill.likely
                         ? ", and " + describe_dollars(bill.after_remedy) + " after the fixes"
                         : "");
}

// Notes with one cause are told once.
void write_unlisted_notes(std::ostream& out, const Findings& notes) {
  constexpr size_t kMostRules = 3;
  constexpr size_t kMostCauses = 2;
  std::map<std::string, size_t> by_rule;
  std::map<std::string, size_t> by_cause;
  for (const Finding* note : notes) {
    ++by_rule[std::string(note->rule)];
    if (note->rule == "not-analyzed" && note->fix)
      ++by_cause[formatted("{}; {}", note->message.substr(0, note->message.find(", when ")),
                           note->fix->advice)];
  }
  const auto commonest = [](const std::map<std::string, size_t>& counts, size_t most) {
    std::vector<std::pair<std::string, size_t>> rows(counts.begin(), counts.end());
    std::ranges::stable_sort(rows, std::greater(), &std::pair<std::string, size_t>::second);
    std::vector<std::string> lines;
    for (size_t index = 0; index < std::min(rows.size(), most); ++index)
      lines.push_back(formatted("{} {}", rows[index].second, rows[index].first));
    return lines;
  };
  out << formatted("`--show note` lists the notes: {}{}.\n", joined(commonest(by_rule, kMostRules), ", "),
                   by_rule.size() > kMostRules ? " and others" : "");
  for (const std::string& line : commonest(by_cause, kMostCauses))
    out << "  " << printable(one_line(line)) << ".\n";
}

std::string next_command(const Findings& alarms, const Findings& notes, const std::string& paths) {
  const auto count = [&alarms](Safety safety) {
    return std::ranges::count_if(alarms, [safety](const Finding* each) {
      return each->fix && each->fix->safety == safety && (!each->is_raised || safety == Safety::kSafe);
    });
  };
  // A note's edit is made too if it is safe.
  const auto is_safe = [](const Finding* each) { return each->fix && each->fix->safety == Safety::kSafe; };
  const auto safe = count(Safety::kSafe) + std::ranges::count_if(notes, is_safe);
  const auto unsafe = count(Safety::kUnsafe);
  if (unsafe > 0 && safe == 0)
    return formatted("`prunelint check {}--diff --unsafe-fixes` previews {} for you to review", paths,
                     counted(unsafe, "edit"));
  if (unsafe > 0)
    return formatted("`prunelint check {}--diff --unsafe-fixes` previews {}, {} of them safe", paths,
                     counted(safe + unsafe, "edit"), safe);
  if (safe > 0) return formatted("`prunelint check {}--fix` makes {}", paths, counted(safe, "safe edit"));
  return formatted("`prunelint rule {}` says how to mend it",
                   std::ranges::max(alarms, {}, &Finding::severity)->rule);
}

}  // namespace

void write_plan(std::ostream& out, const Results& results, const Style& style, const TextOptions& options,
                bool has_listed_notes) {
  out << summary_line(results, style) << '\n';
  if (results.files == 0) return;
  out << formatted("{} not analysed; {}.\n", results.not_analyzed,
                   counted(results.unknown_layouts.size(), "unknown layout"));
  if (!results.unknown_layouts.empty()) {
    const auto& [table, reads] =
        *std::ranges::max_element(results.unknown_layouts, {}, [](const auto& each) { return each.second; });
    out << printable(formatted("The layout of `{}` would settle {}: pass its DDL with --catalog, or add it "
                               "to [tables] in prunelint.toml.",
                               excerpt(table, 120), counted(reads, "read")))
        << '\n';
  }
  if (results.baselined > 0)
    out << formatted("{} in the baseline.\n",
                     counted(results.baselined, results.all().empty() ? "finding" : "more finding"));
  out << base_line(results) << changes_line(results);
  Findings alarms;
  Findings notes;
  for (const Finding* finding : results.all())
    (finding->severity == Severity::kNote ? notes : alarms).push_back(finding);
  if (!notes.empty() && !has_listed_notes) write_unlisted_notes(out, notes);
  if (has_listed_notes && !options.in_full &&
      std::ranges::any_of(notes, [](const Finding* note) { return note->fix.has_value(); }))
    out << "Add --verbose to see notes in full.\n";
  if (alarms.empty()) return;
  out << '\n';
  write_steps(out, alarms, style);
  out << "Next: " << printable(next_command(alarms, notes, options.paths)) << ".\n";
}

}  // namespace prunelint
