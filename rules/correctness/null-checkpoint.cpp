#include "rules/checks.h"

namespace prunelint::rules {

void null_checkpoint(const StatementCheck& check) {
  if (!check.load.null_checkpoint) return;
  const Watermark& risk = *check.load.null_checkpoint;
  const std::string message =
      formatted("while `{1}` is empty its newest `{0}` is NULL, so {2} loads nothing", risk.column,
                shown(*check.facts.target()),
                check.terms.has_incremental_runs ? "an incremental run" : "the first run");
  check.on_rows(Severity::kNote, risk.source, message, "has no fallback",
                "wrap the watermark in `IFNULL(..., <the first date to load>)`");
}

}  // namespace prunelint::rules
