#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_delete(const StatementCheck& check) {
  if (check.facts.kind != StatementKind::kDelete) return;
  for (const Read* read : check.reads_for(CostRule::kUnboundedTarget)) {
    Draft& draft = check.unbounded(*read);
    // Rows of a certain age lie in every range of integers, so no bound could be added.
    if (read->layout->partition_type() == Type::kInt64 && check.facts.filters_on_time)
      draft.stake = Severity::kNote;
  }
}

}  // namespace prunelint::rules
