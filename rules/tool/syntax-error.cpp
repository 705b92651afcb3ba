#include "rules/checks.h"

namespace prunelint::rules {

void syntax_error(const UnitCheck& check) {
  if (check.problem != nullptr && check.problem->is_syntax_error)
    check.report(Severity::kError, check.problem->at, check.problem->message);
}

}  // namespace prunelint::rules
