#pragma once

#include "frontends/dataform/script.h"

namespace prunelint::dataform {

// Spells remedies in Dataform's terms: edits to the action's config, or a recipe for `pre_operations`.
std::shared_ptr<const Speller> speller_for(Build build);

}  // namespace prunelint::dataform
