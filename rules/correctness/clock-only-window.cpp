#include "rules/checks.h"

namespace prunelint::rules {

void clock_only_window(const StatementCheck& check) {
  if (!check.load.clock_only) return;
  const ColumnWindow& risk = *check.load.clock_only;
  const std::string message =
      formatted("`{}` is loaded with `{}` {}, so an outage longer than that leaves a gap for good",
                shown(*check.facts.target()), risk.column, describe(risk.window));
  check.on_rows(Severity::kWarning, risk.window.test(), message, "hangs on the clock alone",
                "start from the target's newest partition less a lookback, kept in a variable");
}

}  // namespace prunelint::rules
