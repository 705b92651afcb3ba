#include "rules/checks.h"

namespace prunelint::rules {

void watermark_mismatch(const Check& check) {
  if (!check.facts.load || !check.facts.load->watermark_mismatch) return;
  const WindowRisk& risk = *check.facts.load->watermark_mismatch;
  const std::string message =
      formatted("the watermark is the newest `{}` in `{}`, but the source is filtered on `{}`", risk.detail,
                check.facts.target()->table, risk.column);
  Draft& draft = check.load(
      Severity::kWarning, risk.test, message,
      formatted("`{}` does not hold the newest `{}` that was loaded", risk.detail, risk.column),
      formatted(
          "take the watermark from the column that holds the source's `{}`, or filter on the source of `{}`",
          risk.column, risk.detail));
  draft.related = {{risk.origin, "watermark taken here"}};
  draft.consequence = "rows are skipped or appended twice whenever the two columns differ";
}

}  // namespace prunelint::rules
