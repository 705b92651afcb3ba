#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_update(const Check& check) { report_unbounded_target(check, "update"); }

}  // namespace prunelint::rules
