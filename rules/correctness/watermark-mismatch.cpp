#include <algorithm>

#include "lint/examples.h"
#include "rules/causes.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void watermark_mismatch(const StatementCheck& check) {
  const BatchFilter* filter = mismatched_watermark(check.load);
  if (filter == nullptr) return;
  const std::string& stored = filter->anchor()->column;
  const std::string& tested = filter->time.name;
  Draft& draft = check.on_rows(
      Severity::kWarning, filter->test,
      formatted("the watermark is the newest `{}` in `{}`, but the source is filtered on `{}`", stored, shown(*check.facts.target()), tested),
      formatted("`{}` does not hold the newest `{}` that was loaded", stored, tested),
      formatted("take the watermark from the column that holds the source's `{}`, or filter on the source of `{}`", tested, stored));
  check.relate(draft, filter->anchor()->source, "watermark taken here");
  draft.consequence = "rows are skipped or appended twice whenever the two columns differ";
  draft.example = formatted("if the newest `{}` is 14 March 2026, a stored row whose `{}` is 15 March 2026 is appended again", stored, tested);
}

}  // namespace prunelint::rules
