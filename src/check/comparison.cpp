#include "check/comparison.h"

#include <algorithm>

#include "check/bills.h"
#include "check/known_findings.h"
#include "check/load_changes.h"
#include "check/misfits.h"
#include "check/regressions.h"

namespace prunelint {
namespace {

// A new scan of a table that is known to be small does not fail a change.
void excuse_cheap_scans(const Policy& policy, std::vector<Finding>& findings) {
  std::vector<Finding*> priced;
  double most = 0;
  for (Finding& finding : findings) {
    const std::optional<Bill> bill = finding.cost ? bill_of(*finding.cost) : std::nullopt;
    if (!bill || finding.severity != Severity::kWarning || rules::named(finding.rule)->group != "cost" ||
        policy.config.rules.contains(finding.rule))
      continue;
    priced.push_back(&finding);
    most += bill->high;
  }
  if (most > policy.config.max_cost_increase) return;
  for (Finding* finding : priced) finding->severity = Severity::kNote;
}

}  // namespace

void compare(const Results& before, const std::vector<ChangedFile>& changed, const Policy& policy,
             Results& now) {
  const ChangedFiles files(changed);
  const LoadSummaries loads_before = summarise_loads(before.explained);
  const LoadSummaries loads_now = summarise_loads(now.explained);
  Renames renames;
  const std::vector<LoadPair> loads = pair_loads(loads_before, loads_now, files, renames);
  drop_known_findings(before, files, renames, now);
  excuse_cheap_scans(policy, now.findings);
  now.load_changes = changes_in(loads, policy.selection.history.get());
  std::ranges::move(new_suppressions(before, files, renames, now), std::back_inserter(now.loosened));
  std::ranges::move(new_excuses(loads), std::back_inserter(now.loosened));
  const std::vector<rules::Regression> regressions = regressions_in(loads, files, policy, before, now);
  const std::vector<rules::Misfit> misfits = misfits_in(loads, files, before, now);
  if (regressions.empty() && misfits.empty()) return;
  Results worse{.scopes = now.scopes, .stated_suppressions = now.stated_suppressions};
  policy.run_rules(rules::ProjectCheck{{}, {}, worse.findings, regressions, misfits}, worse.findings);
  for (Finding& finding : policy.applied(std::move(worse)).findings) {
    if (finding.rule == rules::kCostRegression || finding.rule == rules::kNeedsFullRefresh)
      now.findings.push_back(std::move(finding));
  }
  now.sort();
}

}  // namespace prunelint
