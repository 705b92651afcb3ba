#include "rules/checks.h"

namespace prunelint::rules {

void unused_suppression(const Check& check) {
  check.config_faults(ConfigFault::Kind::kUnusedSuppression, Severity::kNote);
}

}  // namespace prunelint::rules
