// Finds the condition that an edit has changed in a statement.
#pragma once

#include "verify/rows.h"

namespace prunelint::verify {

struct Place {
  const ast::Expr* condition = nullptr;
  Scope* scope = nullptr;
  const ast::MergeClause* clause = nullptr;
};

// The rows and scopes of a statement that changes a table.
struct Dml {
  Row* target = nullptr;
  Scope* scope = nullptr;  // The target is its first row.
  const ast::Merge* merge = nullptr;
  const ast::Expr* condition = nullptr;
};

Dml dml_of(const ast::Statement& statement, const Moment& moment, Rows& rows);
Scope& scope_of(const ast::MergeClause& clause, const Dml& dml, Rows& rows);

// The innermost condition that holds or touches `at`. Its scope is null if there is none.
Place place_of(const char* at, const ast::Statement& statement, const Dml& dml, const Moment& moment,
               Rows& rows);

using Exprs = std::vector<const ast::Expr*>;

struct Difference {
  Exprs kept;
  Exprs removed;
  Exprs added;
  bool is_negated = false;  // It lies under a NOT, where false and NULL differ.
};

// By the conjuncts of the two conditions.
Difference difference_between(const ast::Expr* before, const ast::Expr* after);
// Goes on into an OR or a NOT that has changed in one place only.
Difference narrowed(Difference difference);

}  // namespace prunelint::verify
