// The edits that make a model use the installed macros.
#pragma once

#include "frontends/dbt/speller.h"

namespace prunelint::dbt {

// Each has no edits if it says what stands in their way.
Spelled with_batch_marker(const Build& build, const Remedy& remedy, const Read& target);
Spelled with_constant(const Build& build, const remedy::LiftSubquery& lift);

}  // namespace prunelint::dbt
