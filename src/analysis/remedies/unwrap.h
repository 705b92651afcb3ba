#pragma once

#include "analysis/facts/facts.h"
#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

// Turns a test on a wrapped partition column into the equal test on the bare column.
Remedy unwrap(Context& context, const Judgement& judgement, std::string_view column);

}  // namespace prunelint
