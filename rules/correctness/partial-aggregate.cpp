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
      formatted("{} is stored in `{}`, but sees only the part of its {} that passes the filter on `{}`",
                found.column.empty() ? "a figure" : "`" + found.column + "`", check.facts.target()->table,
                is_frame ? "window" : "group", found.filtered),
      "this needs earlier rows too",
      is_frame ? "read as far back as the window reaches, and keep only the new rows afterwards"
               : "use the filter to find the keys that changed, and aggregate all the rows of those keys");
  draft.consequence = "the figure differs from what a full rebuild gives";
  check.relate(draft, found.test, "this cuts them off");
  if (found.part == kOfPeriod) draft.remedy = found.remedy;
}

}  // namespace prunelint::rules
