#include "rules/checks.h"

namespace prunelint::rules {

void watermark_mismatch(const StatementCheck& check) {
  if (!check.load.watermark_mismatch) return;
  const auto& [filter, watermark] = *check.load.watermark_mismatch;
  const std::string message =
      formatted("the watermark is the newest `{}` in `{}`, but the source is filtered on `{}`",
                watermark.column, shown(*check.facts.target()), filter.column);
  Draft& draft = check.on_rows(
      Severity::kWarning, filter.window.test(), message,
      formatted("`{}` does not hold the newest `{}` that was loaded", watermark.column, filter.column),
      formatted(
          "take the watermark from the column that holds the source's `{}`, or filter on the source of `{}`",
          filter.column, watermark.column));
  check.relate(draft, watermark.source, "watermark taken here");
  draft.consequence = "rows are skipped or appended twice whenever the two columns differ";
}

}  // namespace prunelint::rules
