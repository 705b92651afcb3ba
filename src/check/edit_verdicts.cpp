#include "check/edit_verdicts.h"

#include <algorithm>

#include "text/format.h"

namespace prunelint {
namespace {

// A finding on the batch that a framework stages belongs to the model's one load.
const Scenarios* verdicts_for(const Finding& finding, const Results& results) {
  if (!finding.model.empty() && results.judged.size() == 1) return &results.judged[0].scenarios;
  if (std::ranges::count(results.judged, finding.written, &JudgedLoad::table) != 1) return nullptr;
  return &std::ranges::find(results.judged, finding.written, &JudgedLoad::table)->scenarios;
}

bool is_ordinary_run(size_t scenario) { return scenario <= static_cast<size_t>(Scenario::kMissedRun); }

void add_condition(Fix& fix, const std::string& words) {
  if (fix.condition.find(words) == std::string::npos) fix.condition += ", and " + words;
}

}  // namespace

std::string hold_to_verdicts(Finding& finding, const Results& before, const Results& after) {
  Fix& fix = *finding.fix;
  const Scenarios* was = verdicts_for(finding, before);
  const Scenarios* is = verdicts_for(finding, after);
  if (fix.must_equal_refresh) {
    const auto is_same = [](const ScenarioVerdict& verdict) { return verdict.likeness == Likeness::kSame; };
    return is != nullptr &&
                   std::all_of(is->begin(), is->begin() + static_cast<size_t>(Scenario::kLateRow), is_same)
               ? ""
               : "the incremental load is not shown to give the same table";
  }
  // A safe fix is proved to leave the same rows.
  if (fix.safety != Safety::kUnsafe || was == nullptr || is == nullptr) return {};
  for (size_t scenario = 0; scenario < is->size(); ++scenario) {
    const ScenarioVerdict& now = (*is)[scenario];
    const Likeness earlier = (*was)[scenario].likeness;
    if (now.likeness <= earlier || now.likeness == Likeness::kUnknown || earlier == Likeness::kUnknown)
      continue;
    if (now.likeness == Likeness::kDiffers && is_ordinary_run(scenario)) return "with it, " + now.reason;
    if (now.likeness == Likeness::kDiffers) add_condition(fix, "it does no harm that " + now.reason);
    for (const Condition& condition : now.conditions) add_condition(fix, condition.words);
  }
  return {};
}

}  // namespace prunelint
