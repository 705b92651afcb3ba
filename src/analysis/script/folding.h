// Works out the constants that steer a script: its options, and the conditions on them.
#pragma once

#include <optional>

#include "analysis/names/context.h"
#include "analysis/state/scalar.h"

namespace prunelint {

// Empty unless the value is sure.
std::optional<Scalar> folded(Context& context, const ast::Expr& expr, Scope& scope);

// As SQL's `=`. Empty if either side is.
std::optional<Scalar> equality_of(const std::optional<Scalar>& a, const std::optional<Scalar>& b);

// Whether it is JSON that holds `"run_mode": "full"`, whatever its other members are.
bool asks_for_full_run(Context& context, const ast::Expr& expr, Scope& scope);

}  // namespace prunelint
