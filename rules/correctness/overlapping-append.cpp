#include "rules/checks.h"

namespace prunelint::rules {

void overlapping_append(const Check& check) {
  if (!check.facts.load || !check.facts.load->overlap) return;
  const WindowRisk& risk = *check.facts.load->overlap;
  const std::string message =
      formatted("each run appends `{}` {} to `{}`, so {} insert the same rows again", risk.column,
                risk.window, check.facts.target()->table,
                risk.detail.empty() ? "daily runs" : formatted("runs {} apart", risk.detail));
  std::string advice =
      check.facts.framework == Framework::kDbt
          ? "add a `unique_key`, use `incremental_strategy='insert_overwrite'`, or append one whole day only"
          : "delete the same window first, overwrite it with `MERGE ... ON FALSE`, or append one whole day "
            "only";
  if (check.facts.framework == Framework::kDataform)
    advice = "add a `uniqueKey`, delete the same window in `pre_operations`, or append one whole day only";
  if (!risk.detail.empty())
    advice = formatted(
        "delete the same window first, overwrite it with `MERGE ... ON FALSE`, or append only the {} before "
        "`@run_time`",
        risk.detail);
  const std::string label =
      risk.detail.empty() ? "longer than 24 hours" : "longer than the time between two runs";
  check.load(Severity::kWarning, risk.test, message, label, advice).consequence =
      "a row is doubled by every run whose window holds it";
}

}  // namespace prunelint::rules
