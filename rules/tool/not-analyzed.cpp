#include "rules/checks.h"

namespace prunelint::rules {

void not_analyzed(const Check& check) {
  if (check.facts.problem.empty() || check.facts.is_syntax_error) return;
  check.drafts.push_back({Severity::kNote, check.facts.problem_span, "not analysed: " + check.facts.problem});
}

}  // namespace prunelint::rules
