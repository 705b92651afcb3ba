#pragma once

#include "edits/speller.h"

namespace prunelint {

// The script that loads `target` from its newest partition on, in place of a rebuild.
Spelled incremental_recipe(const remedy::LoadIncrementally& load, std::string_view target);

}  // namespace prunelint
