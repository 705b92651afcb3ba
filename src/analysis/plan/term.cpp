#include "analysis/plan/term.h"

namespace prunelint::plan {

Terms terms_of(const Operands& operands) {
  Terms terms(operands.size());
  std::ranges::transform(operands, terms.begin(), &Operand::term);
  return terms;
}

Terms terms_behind(Terms terms) {
  std::unordered_set<const Term*> seen;
  std::erase_if(terms, [&seen](const Term* term) { return !seen.insert(term).second; });
  for (size_t next = 0; next < terms.size(); ++next) {
    for (const Term* input : terms[next]->inputs) {
      if (seen.insert(input).second) terms.push_back(input);
    }
  }
  return terms;
}

Terms columns_behind(Terms terms) {
  terms = terms_behind(std::move(terms));
  std::erase_if(terms, [](const Term* term) { return term->kind != Term::Kind::kColumn; });
  return terms;
}

}  // namespace prunelint::plan
