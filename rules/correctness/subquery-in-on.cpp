#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void subquery_in_on(const StatementCheck& check) {
  if (!check.rows.subquery_in_on) return;
  const SubqueryInOn& found = *check.rows.subquery_in_on;
  Draft& draft = check.on_rows(
      Severity::kWarning, found.at,
      formatted("the MERGE into `{}` has a subquery in ON, where BigQuery is reported to refuse one",
                shown(*check.facts.target())),
      "this reads a table");
  draft.consequence = "the statement may fail with \"Unsupported subquery with table in join predicate\"";
  draft.remedy = found.remedy;
}

}  // namespace prunelint::rules
