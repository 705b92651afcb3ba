#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_delete(const Check& check) { report_unbounded_target(check, "delete"); }

}  // namespace prunelint::rules
