#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_or_branch(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kOrBranch)) {
    check.cost(*read,
               formatted("{}: one branch of an OR does not bound `{}`", check.scan_of(*read), read->column),
               "can be true in any partition");
  }
}

}  // namespace prunelint::rules
