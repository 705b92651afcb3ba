// From SQL functions and operators to transforms.
#pragma once

#include <optional>

#include "analysis/names/context.h"
#include "analysis/values/transform.h"

namespace prunelint {

// The child that a date function or sum works on.
size_t main_operand(const ast::Expr& expr);

// Empty unless the layer keeps order and all its other arguments are constants.
std::optional<Transforms> transforms_of(Context& context, const Layer& layer, Type input);
std::optional<Transforms> transforms_of(Context& context, const Carrier& carrier);

}  // namespace prunelint
