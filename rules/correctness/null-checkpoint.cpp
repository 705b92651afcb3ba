#include "rules/checks.h"

namespace prunelint::rules {

void null_checkpoint(const StatementCheck& check) {
  if (!check.load.bare_watermark) return;
  const Watermark& risk = *check.load.bare_watermark;
  const std::string message =
      formatted("while `{1}` is empty its newest `{0}` is NULL, so {2} loads nothing", risk.column,
                shown(*check.facts.target()),
                check.terms.has_incremental_runs ? "an incremental run" : "the first run");
  check
      .on_rows(Severity::kNote, risk.source, message, "has no fallback",
               "wrap the watermark in `IFNULL(..., <the first date to load>)`")
      .example = "a row of 15 March 2026 is compared with NULL, which is never true";
}

}  // namespace prunelint::rules
