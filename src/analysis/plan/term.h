// The values of a plan's rows. Spellings of one value are one object, through any renames, CTEs and views.
#pragma once

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "analysis/names/graph.h"

namespace prunelint::plan {

struct Node;
struct Term;
using Terms = std::vector<const Term*>;

struct Term {
  enum class Kind : uint8_t {
    kFixed,     // It is the same in every row of a run.
    kColumn,    // of a table or an array. It has no origin if its table cannot be told.
    kComputed,  // from its inputs alone
    kFigure,    // an aggregate
    kAnalytic,  // a window function
    kMerged,    // a column of a set operation, with an input for each branch
    kHidden,    // a placeholder, a subquery or a random value
  };

  Kind kind = Kind::kFixed;
  Terms inputs;
  const ast::Expr* expr = nullptr;  // This is its first spelling, to be read in `scope`.
  Scope* scope = nullptr;
  const Column* column = nullptr;
  Node* origin = nullptr;                      // It is set for a column, a figure and a window function.
  mutable std::optional<Terms> known_columns;  // `columns_of` keeps its answer here.
};

// A term as one place spells it.
struct Operand {
  const Term* term = nullptr;
  const ast::Expr* expr = nullptr;
  Scope* scope = nullptr;
};
using Operands = std::vector<Operand>;

Terms terms_of(const Operands& operands);
// The operands of an operation. A name has none.
Operands parts_of(const Operand& whole);
// Whether it is the clock, a parameter, a variable, a placeholder or a random value.
bool tells_of_the_run(Graph& graph, const Term& term);
// The terms and all that they are computed from, each once.
Terms terms_behind(Terms terms);
Terms columns_behind(Terms terms);
// The same for one term of a finished plan. Each input of a load asks this of each of its equalities.
const Terms& columns_of(const Term& term);
// Whether an aggregate or a window function is behind it.
bool holds_a_figure(const Term& term);

}  // namespace prunelint::plan
