#include "rules/checks.h"

namespace prunelint::rules {

void invalid_incremental_config(const Check& check) {
  check.config_faults(ConfigFault::Kind::kInvalid, Severity::kError);
}

}  // namespace prunelint::rules
