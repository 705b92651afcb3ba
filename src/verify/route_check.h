// Tries the claim of an edit on each route that a row may take through its statement.
#pragma once

#include "verify/history.h"
#include "verify/verify.h"

namespace prunelint::verify {

// A statement before and after an edit.
struct Edited {
  const ast::Statement* before;
  const ast::Statement* after;
  Moment moment;
  Claim claim;
};

// `load` inserts the rows, and may be the edited statement.
bool holds_on_every_route(const Edited& edited, const ast::Statement& load, const History& history);

}  // namespace prunelint::verify
