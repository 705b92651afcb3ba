#include "rules/checks.h"

namespace prunelint::rules {

void frozen_predicate(const Check& check) {
  check.config_faults(ConfigFault::Kind::kFrozen, Severity::kWarning);
}

}  // namespace prunelint::rules
