#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

// Where a statement stands in its script.
struct Placement {
  std::string_view script;
  std::string_view statement;
  // The first statement after the DECLAREs of the enclosing block; empty if none can be added.
  std::string_view declarations_end;
  std::vector<std::string>* names_taken = nullptr;
};

// Moves a bound that is a subquery into a variable.
Remedy lift_subquery(Context& context, const Judgement& judgement, const Read& read,
                     const Placement& placement);

}  // namespace prunelint
