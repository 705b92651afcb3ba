// Translates SQL functions and operators into transforms.
#pragma once

#include <optional>

#include "analysis/names/context.h"
#include "analysis/values/transform.h"

namespace prunelint {

// Returns the index of the child that a date function or a sum works on.
size_t main_operand(const ast::Expr& expr);

// Returns nothing unless the layer keeps order and all its other arguments are constants.
std::optional<Transforms> transforms_of(Context& context, const Layer& layer, Type input);
std::optional<Transforms> transforms_of(Context& context, const Carrier& carrier);

}  // namespace prunelint
