// Finds the term that an expression stands for.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "analysis/plan/term.h"

namespace prunelint::plan {

// One reading of a relation. A CTE that is read twice has two, with terms of their own.
struct Reading {
  Relation* relation = nullptr;
  Node* leaf = nullptr;  // It is set if the reading is not followed further.
  std::unordered_map<const Source*, Reading*> sources;
  std::vector<Reading*> operands;
  std::unordered_map<const void*, Term*> terms;  // By their column or their expression.
};

class Numbering {
 public:
  explicit Numbering(Graph& graph) : graph_(graph) {}

  Term& of(Reading& reading, const Column& column);
  Term& of(Reading& reading, const ast::Expr& expr, Scope& scope);
  Operand operand(Reading& reading, const ast::Expr& expr, Scope& scope) {
    return {&of(reading, expr, scope), &expr, &scope};
  }

 private:
  Term& defined_by(Reading& reading, const Column& column);
  Term& referred_to(Reading& reading, const ColumnRef& ref);
  Term& named_by(Reading& reading, const ast::Expr& name, Scope& scope);
  Term& computed_by(Reading& reading, const ast::Expr& expr, Scope& scope);
  // Gives the earlier term with that operation and those inputs, if there is one.
  Term& shared(std::string operation, Term term);

  Graph& graph_;
  std::deque<Term> terms_;
  std::unordered_map<std::string, Term*> by_signature_;
};

}  // namespace prunelint::plan
