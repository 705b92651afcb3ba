#include "rules/checks.h"

namespace prunelint::rules {

void overlapping_append(const Check& check) {
  if (!check.facts.load || !check.facts.load->overlap) return;
  const WindowRisk& risk = *check.facts.load->overlap;
  const std::string message =
      formatted("each run appends `{}` {} to `{}`, so daily runs insert the same rows again", risk.column,
                risk.window, check.facts.target()->table);
  const char* advice =
      check.facts.framework == Framework::kDbt
          ? "add a `unique_key`, use `incremental_strategy='insert_overwrite'`, or append one whole day only"
          : "delete the same window first, overwrite it with `MERGE ... ON FALSE`, or append one whole day "
            "only";
  if (check.facts.framework == Framework::kDataform)
    advice = "add a `uniqueKey`, delete the same window in `pre_operations`, or append one whole day only";
  check.load(Severity::kWarning, risk.test, message, "longer than 24 hours", advice).consequence =
      "a row is doubled by every run whose window holds it";
}

}  // namespace prunelint::rules
