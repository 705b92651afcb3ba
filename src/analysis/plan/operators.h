// The few operators that every query comes down to. A select list is none of them: it only names terms.
#pragma once

#include <array>
#include <optional>
#include <variant>

#include "analysis/plan/term.h"

namespace prunelint::plan {

// One conjunct of a condition. `NOT (a < b)` is the comparison `a >= b`.
struct Test {
  struct Comparison {
    Operand left;
    ast::Compare how;
    Operand right;
  };

  const ast::Expr* written = nullptr;
  Operand core;             // This is what stands under its NOTs.
  bool is_negated = false;  // `NOT EXISTS`, `NOT IN` and `IS NOT NULL` count too.
  std::optional<Comparison> comparison;

  bool is_equality() const {
    return comparison &&
           (comparison->how == ast::Compare::kEq || comparison->how == ast::Compare::kNotDistinct);
  }
};

struct Scan {
  const Relation* table;
};

struct Unnest {
  const ast::Expr* array;  // It is null for an offset, and for `FROM t, t.items`.
  bool has_alias;
  const Term* elements = nullptr;  // It is the array's term.
  const Term* element = nullptr;
};

// WHERE, HAVING, QUALIFY, and the ON of an inner join.
struct Filter {
  Test test;
};

// The second input is the one that is joined.
struct Join {
  std::array<bool, 2> keeps_all_of = {};  // A LEFT JOIN keeps all the rows of its first input.
  std::vector<Test> on;                   // It is set for an outer join.

  bool is_outer() const { return keeps_all_of[0] || keeps_all_of[1]; }
};

// GROUP BY and DISTINCT.
struct Aggregate {
  Operands keys;
  Operands figures;
  std::string_view source;
};

// One window function, whether its window is named or written out.
struct Analytic {
  Operand call;
  Operands keys;
  Operands order;
  bool descends = false;
  bool looks_back = true;
  bool looks_ahead = false;
  const ast::Expr* preceding = nullptr;  // It is null if the frame starts at the first row.
};

// Keeps the first rows of each group, wherever the rank is tested.
struct TopPerGroup {
  Analytic window;
  bool keeps_ties = false;
  bool keeps_several = false;

  bool keeps_one() const { return !keeps_ties && !keeps_several; }
};

struct Union {
  bool keeps_copies = true;
};

// What is not understood: LIMIT, PIVOT, EXCEPT, a table function, recursion, and all past the limit on size.
struct Opaque {
  bool only_drops_copies = false;  // `SELECT DISTINCT *`
};

using Operator = std::variant<Scan, Unnest, Filter, Join, Aggregate, Analytic, TopPerGroup, Union, Opaque>;

struct Node {
  Operator op;
  std::vector<Node*> inputs;
  const Node* reader = nullptr;
  const Relation* written_in = nullptr;
  // A node is numbered after its inputs, so all that lie under it have the numbers from `first_below` on.
  size_t number = 0;
  size_t first_below = 0;

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&op);
  }

  bool lies_under(const Node& other) const { return other.first_below <= number && number < other.number; }
  bool is_within(const Node& other) const { return this == &other || lies_under(other); }
  // Whether the rows of one of the two pass through the other.
  bool is_in_line_with(const Node& other) const { return is_within(other) || other.lies_under(*this); }
  // In `JOIN (SELECT MAX(day) FROM t WHERE day >= ...)`, the test shapes a single value and picks no rows.
  bool feeds_a_single_value() const {
    for (const Node* above = reader; above != nullptr; above = above->reader) {
      if (above->as<Aggregate>() != nullptr && above->keys()->empty() && above->reader != nullptr)
        return true;
    }
    return false;
  }
  const Analytic* window() const {
    return as<TopPerGroup>() != nullptr ? &as<TopPerGroup>()->window : as<Analytic>();
  }
  // What it takes rows together by. It is null if it takes each row alone.
  const Operands* keys() const {
    if (const Analytic* own = window()) return &own->keys;
    return as<Aggregate>() != nullptr ? &as<Aggregate>()->keys : nullptr;
  }
  // Whether it leaves one row, or a few, of each group.
  bool thins_out_groups() const { return keys() != nullptr && as<Analytic>() == nullptr; }
  std::span<const Test> tests() const {
    if (const auto* filter = as<Filter>()) return {&filter->test, 1};
    return as<Join>() != nullptr ? std::span<const Test>(as<Join>()->on) : std::span<const Test>();
  }
};

}  // namespace prunelint::plan
