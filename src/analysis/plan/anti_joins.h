#pragma once

#include "analysis/plan/plan.h"

namespace prunelint::plan {

// A test that leaves out the rows which a table has already: NOT EXISTS, NOT IN, or an outer join and IS
// NULL.
struct AntiJoin {
  const ast::Expr* test;
  std::vector<const Column*> compared;
  bool is_joined = false;  // The table is one of the plan's own scans.
};

std::vector<AntiJoin> anti_joins_with(const Plan& plan, const KnownTable& table);

}  // namespace prunelint::plan
