#include "rules/checks.h"

namespace prunelint::rules {

void null_checkpoint(const Check& check) {
  if (!check.facts.load || !check.facts.load->null_checkpoint) return;
  const WindowRisk& risk = *check.facts.load->null_checkpoint;
  const std::string message =
      formatted("the newest `{}` is NULL while `{}` is empty, so {} loads nothing", risk.column,
                check.facts.target()->table,
                check.facts.framework == Framework::kNone ? "the first run" : "an incremental run then");
  check.load(Severity::kNote, risk.test, message, "has no fallback",
             "wrap the watermark in `IFNULL(..., <the first date to load>)`");
}

}  // namespace prunelint::rules
