#include "rules/checks.h"

namespace prunelint::rules {

void join_only_bound(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kJoinOnly)) {
    const std::string message =
        formatted("{}: `{}` is only tied to another table's column", check.scan_of(*read), read->column);
    check.cost(*read, message,
               read->verdict == Verdict::kUnknown ? "the other side's bound is not known to carry across"
                                                  : "a join is no constant bound");
  }
}

}  // namespace prunelint::rules
