#include "analysis/plan/term.h"
#include "analysis/names/resolve.h"

namespace prunelint::plan {

Terms terms_of(const Operands& operands) {
  Terms terms(operands.size());
  std::ranges::transform(operands, terms.begin(), &Operand::term);
  return terms;
}

Operands parts_of(const Operand& whole) {
  Operands parts;
  for (size_t place = 0; place < whole.expr->children.size(); ++place)
    parts.push_back({whole.term->inputs[place], whole.expr->children[place], whole.scope});
  return parts;
}

bool tells_of_the_run(Graph& graph, const Term& term) {
  const ast::Expr* value = term.expr;
  return value != nullptr &&
         (value->calls(Builtin::kCurrent) || value->calls(Builtin::kVolatile) ||
          value->calls(Builtin::kUserDefined) || value->kind == ast::Kind::kParameter || value->traits.hole ||
          value->templated || resolve(graph, *value, *term.scope).variable != nullptr);
}

Terms terms_behind(Terms terms) {
  if (terms.size() == 1 && terms[0]->inputs.empty()) return terms;
  std::unordered_set<const Term*> seen;
  std::erase_if(terms, [&seen](const Term* term) { return !seen.insert(term).second; });
  for (size_t next = 0; next < terms.size(); ++next) {
    for (const Term* input : terms[next]->inputs) {
      if (seen.insert(input).second) terms.push_back(input);
    }
  }
  return terms;
}

bool holds_a_figure(const Term& term) {
  return std::ranges::any_of(terms_behind({&term}), [](const Term* part) {
    return part->kind == Term::Kind::kFigure || part->kind == Term::Kind::kAnalytic;
  });
}

const Terms& columns_of(const Term& term) {
  if (!term.known_columns) term.known_columns = columns_behind({&term});
  return *term.known_columns;
}

Terms columns_behind(Terms terms) {
  terms = terms_behind(std::move(terms));
  std::erase_if(terms, [](const Term* term) { return term->kind != Term::Kind::kColumn; });
  return terms;
}

}  // namespace prunelint::plan
