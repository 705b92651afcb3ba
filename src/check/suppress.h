#pragma once

#include "rules/engine.h"
#include "workspace/configs.h"
#include "check/results.h"

namespace prunelint {

// Removes the findings that a comment, a model's config or `per_path_ignores` covers, and reports the
// suppressions that cover none.
void suppress(Results& results, const ResolvedConfig& project, const rules::Engine& engine);

}  // namespace prunelint
