#include "rules/checks.h"

namespace prunelint::rules {

void late_partition_filter(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kLateFilter)) {
    const bool prunes = read->verdict == Verdict::kPruned;
    check.cost(
        *read,
        formatted("{}: the bound on `{}` is in WHEN MATCHED, not in ON", check.scan_of(*read), read->column),
        prunes ? "stops pruning once a clause without it is added"
               : "applied only after the whole table is matched");
  }
}

}  // namespace prunelint::rules
