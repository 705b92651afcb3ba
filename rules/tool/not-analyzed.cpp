#include "rules/checks.h"

namespace prunelint::rules {

void not_analyzed(const UnitCheck& check) {
  if (check.problem != nullptr && !check.problem->is_syntax_error)
    check.report(Severity::kNote, check.problem->at, "not analysed: " + check.problem->message, {},
                 check.problem->remedy);
}

}  // namespace prunelint::rules
