#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_merge(const StatementCheck& check) {
  if (check.facts.kind != StatementKind::kMerge) return;
  for (const Read* read : check.reads_for(CostRule::kUnboundedTarget)) check.unbounded(*read);
}

}  // namespace prunelint::rules
