#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void partial_aggregate(const StatementCheck& check) {
  if (!check.rows.partial_aggregate) return;
  using enum PartialAggregate::Part;
  const PartialAggregate& found = *check.rows.partial_aggregate;
  const bool is_frame = found.part == kOfFrame;
  Draft& draft = check.on_rows(
      Severity::kWarning, found.call,
      formatted("{} in `{}` is worked out from only the new part of its {}",
                found.column.empty() ? "a figure" : "`" + found.column + "`", shown(*check.facts.target()),
                is_frame ? "window" : "group"),
      "this needs earlier rows too",
      is_frame ? "read as far back as the window reaches, and keep only the new rows afterwards"
               : "use the filter to find the keys that changed, and aggregate all the rows of those keys");
  draft.consequence = "the figure differs from what a full rebuild gives";
  check.relate(draft, found.test, formatted("this filter on `{}` cuts them off", found.filtered));
  draft.basis = found.basis;
  if (found.part == kOfPeriod) draft.remedy = found.remedy;
}

}  // namespace prunelint::rules
