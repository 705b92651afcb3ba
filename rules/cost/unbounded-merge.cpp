#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_merge(const Check& check) { report_unbounded_target(check, "merge"); }

}  // namespace prunelint::rules
