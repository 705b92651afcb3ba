#include "rules/checks.h"

namespace prunelint::rules {

void ignored_predicates(const Check& check) {
  check.config_faults(ConfigFault::Kind::kIgnored, Severity::kWarning);
}

}  // namespace prunelint::rules
