#pragma once

#include <string_view>
#include <vector>

#include "frontends/hosts/syntax.h"

namespace prunelint::hosts {

struct BoundNames {
  std::vector<std::string_view> local;
  std::vector<std::string_view> outer;  // `global` or `nonlocal` lets the function bind these.
};

// The names to which a line of Python may give a new value, or whose list or dict it may change. It errs on
// the side of too many.
BoundNames names_bound_in(Nodes line);

}  // namespace prunelint::hosts
