// Judges a whole condition: AND takes the best verdict of its parts, and OR the worst.
#pragma once

#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

// A null condition bounds nothing.
Judgement judge_condition(Context& context, const ast::Expr* condition, Scope& scope, const Subject& subject);

}  // namespace prunelint
