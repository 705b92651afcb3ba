#include "rules/checks.h"

namespace prunelint::rules {

void subquery_bound(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kSubquery)) {
    Draft& draft = check.cost(
        *read, formatted("{}: the bound on `{}` is a subquery", check.scan_of(*read), read->column),
        "not known when the scan is planned");
    if (check.facts.kind == StatementKind::kMerge && read->role == Role::kTarget)
      draft.consequence += "; in ON, BigQuery may refuse the subquery outright";
  }
}

}  // namespace prunelint::rules
