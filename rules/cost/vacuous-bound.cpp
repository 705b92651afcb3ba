#include "rules/checks.h"

namespace prunelint::rules {

void vacuous_bound(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kVacuous)) {
    check.cost(*read,
               formatted("{}: the test on `{}` excludes next to nothing", check.scan_of(*read), read->column),
               "true in nearly every partition");
  }
}

}  // namespace prunelint::rules
