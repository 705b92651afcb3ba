// Reads a bound that is taken from a staged batch. It follows one row of the batch, which the variables sum
// up with all the others.
#pragma once

#include "verify/rows.h"

namespace prunelint::verify {

struct BatchBound {
  const ast::Expr* test = nullptr;  // It is null unless the table has not changed since its values were read.
  std::string table;
};

BatchBound batch_bound_in(const ast::Statement& statement, const Moment& moment);

// A term that is true if the sealed row by itself makes the bound hold.
const Term& met_by_own_row(const ast::Expr& test, Scope& scope, Rows& rows);

// What EXISTS and IN among the conjuncts, and the script's assertions, say of the sealed row.
std::vector<const Term*> batch_premises(const std::vector<const ast::Expr*>& conjuncts, Scope& scope,
                                        Rows& rows);

}  // namespace prunelint::verify
