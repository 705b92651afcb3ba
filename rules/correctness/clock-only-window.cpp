#include "rules/checks.h"

namespace prunelint::rules {

void clock_only_window(const Check& check) {
  if (!check.facts.load || !check.facts.load->clock_only) return;
  const WindowRisk& risk = *check.facts.load->clock_only;
  const std::string message =
      formatted("`{}` is loaded with `{}` {}, so an outage longer than that leaves a gap for good",
                check.facts.target()->table, risk.column, risk.window);
  check.load(Severity::kWarning, risk.test, message, "hangs on the clock alone",
             "start from the target's newest partition less a lookback, kept in a variable");
}

}  // namespace prunelint::rules
