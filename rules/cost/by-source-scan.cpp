#include "rules/checks.h"

namespace prunelint::rules {

void by_source_scan(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kBySource)) {
    check.cost(*read, formatted("{}: {}", check.scan_of(*read), read->evidence->reason),
               "every target row must be tried against the source");
  }
}

}  // namespace prunelint::rules
