#include "check/policy.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "lint/words.h"
#include "text/ascii.h"
#include "text/files.h"
#include "text/suggest.h"

namespace prunelint {
namespace {

// A message is one sentence, so what does not fit joins the consequence.
void finish_message(Finding& finding) {
  constexpr size_t kLongestMessage = 200;
  const std::string bill = finding.cost
                               ? formatted("; it {} {}", finding.cost->is_measured ? "has billed" : "bills",
                                           describe_run(finding.cost->bytes, finding.cost->pricing))
                               : "";
  std::string& message = finding.message;
  if (message.size() + bill.size() > kLongestMessage) {
    finding.consequence = message + (finding.consequence.empty() ? "" : "; ") + finding.consequence;
    const size_t room = kLongestMessage - bill.size() - 3;
    message = excerpt(message, std::min(message.rfind(' ', room), room));
  }
  message += bill;
}

bool is_surely_costly(const Finding& finding) {
  constexpr double kDollarsAMonth = 100;
  return finding.cost && finding.cost->pricing.dollars_a_month(finding.cost->bytes.low) >= kDollarsAMonth;
}

bool is_borne_out(const Finding& finding, const std::vector<Fill>& fills) {
  if (!finding.unrelated_to) return true;
  bool is_filled = false;
  for (const Fill& fill : fills) {
    if (!same_table(fill.table, finding.unrelated_to->table)) continue;
    if (std::ranges::find_first_of(fill.inputs, finding.unrelated_to->inputs, same_table) !=
        fill.inputs.end())
      return false;
    is_filled = true;
  }
  return is_filled;
}

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

void Selection::validate() const {
  for (const std::vector<std::string>* list : {&select, &ignore}) {
    for (const std::string& name : *list) {
      if (rules::named(name) == nullptr && std::ranges::count(rules::groups(), name) == 0)
        throw InputError(
            formatted("unknown rule `{}`; the nearest is `{}`", name, nearest(name, rules::names())));
    }
  }
}

bool Selection::admits(std::string_view rule) const {
  const rules::Entry* entry = rules::named(rule);
  const std::string_view group = entry != nullptr ? entry->group : "";
  // What could not be checked is reported whatever is selected.
  return !lists(ignore, rule) && !lists(ignore, group) &&
         (select.empty() || lists(select, rule) || lists(select, group) || group == "tool");
}

Policy::Policy(Selection selected, const Config& configured, std::string folder)
    : selection(std::move(selected)), config(configured), folder_(std::move(folder)) {
  for (const rules::Entry& rule : rules::all()) {
    const auto set = config.rules.find(rule.name);
    const bool is_on = set != config.rules.end() ? set->second != Severity::kOff
                                                 : rule.usual_severity != Severity::kOff || selection.strict;
    if (selection.admits(rule.name) && (is_on || lists(selection.select, rule.name)))
      reported_.push_back(&rule);
    // The fix check has to see a fault that an edit would bring, whatever is selected.
    if (reports(rule.name) || rule.usual_severity != Severity::kOff) active_.push_back(&rule);
  }
}

bool Policy::reports(std::string_view rule) const {
  return std::ranges::count(reported_, rule, &rules::Entry::name) > 0;
}

// Whether a rule, a group or, for no name, every rule was given its chance to report.
bool Policy::may_have_run(std::string_view name) const {
  // A regression shows in one comparison only, and its suppression then stays as the record of the reason.
  if (name == rules::kCostRegression || name == rules::kNeedsFullRefresh) return false;
  if (const rules::Entry* rule = rules::named(name)) return reports(rule->name);
  return std::ranges::all_of(rules::all(), [&](const rules::Entry& rule) {
    return !rule.answers_to(name) || selection.admits(rule.name);
  });
}

bool Policy::is_ignored_by_path(const Finding& finding) const {
  return std::ranges::any_of(config.per_path_ignores, [&](const auto& entry) {
    if (!rules::named(finding.rule)->answers_to(entry.first)) return false;
    const std::string path = absolute_path(finding.scope.file->path());
    return path.starts_with(folder_) && entry.second.hides(std::string_view(path).substr(folder_.size()));
  });
}

Results Policy::applied(Results results) const {
  const auto is_left_out = [this](const Finding& finding) { return !reports(finding.rule); };
  std::erase_if(results.findings, [&](const Finding& finding) {
    return is_left_out(finding) || !is_borne_out(finding, results.fills);
  });
  std::vector<rules::UnusedSuppression> unused = suppress(results);
  std::erase_if(unused, [this](const rules::UnusedSuppression& each) { return !may_have_run(each.name); });
  run_rules(rules::ProjectCheck{{}, unused, results.findings}, results.findings);
  std::erase_if(results.findings, [&](const Finding& finding) {
    return finding.certainty == Certainty::kSuperseded || is_left_out(finding) || is_ignored_by_path(finding);
  });
  for (Finding& finding : results.findings) {
    const auto set = config.rules.find(finding.rule);
    finding.severity =
        set != config.rules.end() && set->second != Severity::kOff ? set->second : finding.earned();
    const bool is_about_cost = rules::named(finding.rule)->group == "cost";
    const std::vector<const MeasuredLoad*> measured =
        selection.history && is_about_cost
            ? measured_for(*selection.history, finding.written, !finding.model.empty())
            : std::vector<const MeasuredLoad*>();
    // A statement's bill says little of a read that is known to be a small part of it.
    const bool is_costly = is_surely_costly(finding);
    if (measured.size() == 1) price_by_history(*measured[0], config.pricing, finding);
    if (measured.size() > 1 && std::ranges::count(results.warnings, describe_doubt(measured)) == 0)
      results.warnings.push_back(describe_doubt(measured));
    finding.is_raised = is_about_cost && set == config.rules.end() && finding.severity == Severity::kNote &&
                        finding.certainty >= Certainty::kDoubtful && is_surely_costly(finding) &&
                        (is_costly || finding.rule == "full-reload" || finding.role == Role::kTarget);
    if (finding.is_raised) finding.severity = Severity::kWarning;
    finish_message(finding);
  }
  results.sort();
  return results;
}

}  // namespace prunelint
