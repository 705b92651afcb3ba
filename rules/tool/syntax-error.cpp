#include "rules/checks.h"

namespace prunelint::rules {

void syntax_error(const Check& check) {
  if (check.facts.is_syntax_error)
    check.drafts.push_back({Severity::kError, check.facts.problem_span, check.facts.problem});
}

}  // namespace prunelint::rules
