// Judges one test on the partition column by its wrapper, its operator and its other side.
#pragma once

#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

// `test` is anything but AND, OR, NOT and EXISTS.
Judgement judge_test(Context& context, const ast::Expr& test, Scope& scope, const Subject& subject,
                     bool negated);

}  // namespace prunelint
