// An expression with every name resolved, which can be evaluated on chosen values.
#pragma once

#include <vector>

#include "catalog/calendar.h"
#include "syntax/ast.h"

namespace prunelint::verify {

struct Value {
  // These run from the best to the worst, and an operation takes the worst state of its operands.
  enum class State : uint8_t {
    kKnown,
    kNull,
    kUnknown,
    kFails,    // The statement stops at run time, as on an overflow.
    kInvalid,  // BigQuery refuses the statement for its types.
  };

  State state = State::kUnknown;
  Type type = Type::kUnknown;
  int64_t number = 0;  // It holds a time, an integer or a truth.
  std::string text;
  bool is_literal = false;  // A literal string takes the type of what it meets.

  bool is_true() const { return state == State::kKnown && number != 0; }
  bool may_be_true() const { return is_true() || state == State::kUnknown; }
};

struct Term;

// A value that the text leaves open: a column of a table, or an input such as a parameter or a subquery.
struct Leaf {
  bool is_column = false;
  std::string_view name;
  Type declared = Type::kUnknown;
  const Term* typed_like = nullptr;

  bool is_literal = false;  // It is a string with a template hole in it.

  // These are set anew for each trial.
  Type type = Type::kUnknown;
  bool is_compact = false;  // A string spells its date without dashes.
  Value value;
};

// Without a node or a leaf, its value is not known.
struct Term {
  const ast::Expr* node = nullptr;
  std::vector<const Term*> operands;
  Leaf* leaf = nullptr;
  std::optional<TimeUnit> grain;
  uint64_t identity = 0;
  size_t size = 1;
  size_t statement = 0;  // It reads the clock of this statement.
  bool varies_by_row = false;
  bool is_assignment = false;  // It is a cast that only does what an assignment would.

  // What is the same for every row is worked out once in each world.
  mutable uint64_t world = 0;
  mutable Value value;

  const Term& operator[](size_t index) const { return *operands[index]; }
};

// One choice of the clock and of every input. Its number must differ from that of every other.
struct World {
  uint64_t number = 0;
  Micros clock = 0;
  Micros lag = 0;  // The statement `latest` starts this long after those before it.
  size_t latest = 0;
  size_t coercions = 0;  // It counts the DATEs that had to be taken for a DATETIME.
};

// Whether `evaluate` knows the operator or function at the top of the expression.
bool is_understood(const ast::Expr& expr);
// Follows BigQuery's rules for types too, whatever the state of the values.
Value evaluate(const Term& term, World& world);

// The position of the argument that names a time zone. It is past the end if there is none.
size_t zone_position(const ast::Expr& call);

void for_each_term(const Term& term, const auto& visit) {
  visit(term);
  for (const Term* operand : term.operands) for_each_term(*operand, visit);
}

}  // namespace prunelint::verify
