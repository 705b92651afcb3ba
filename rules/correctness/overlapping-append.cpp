#include "rules/checks.h"

namespace prunelint::rules {

void overlapping_append(const StatementCheck& check) {
  if (!check.load.overlap) return;
  const Overlap& risk = *check.load.overlap;
  const std::string message =
      formatted("each run appends `{}` {} to `{}`, so {} insert the same rows again", risk.column,
                describe(risk.window), check.facts.target()->table,
                risk.period ? formatted("runs {} apart", describe_duration(*risk.period)) : "daily runs");
  Draft& draft =
      check.on_rows(Severity::kWarning, risk.window.test(), message,
                    risk.period ? "longer than the time between two runs" : "longer than 24 hours");
  draft.consequence = "a row is doubled by every run whose window holds it";
  draft.remedy = {remedy::StopOverlap{risk.period}};
  draft.depends_on_period = true;
}

}  // namespace prunelint::rules
