#include "rules/checks.h"

namespace prunelint::rules {

void broken_partition_filter(const Check& check) {
  check.config_faults(ConfigFault::Kind::kBrokenFilter, Severity::kError);
}

}  // namespace prunelint::rules
