// The edits that put statements into the `pre_operations` of a SQLX file.
#pragma once

#include "frontends/dataform/script.h"

namespace prunelint::dataform {

// Each has no edits if it says what stands in their way.
Spelled with_staged_batch(const Build& build, const Remedy& remedy, const Read& target);
Spelled with_variable(const Build& build, const remedy::LiftSubquery& lift);

}  // namespace prunelint::dataform
