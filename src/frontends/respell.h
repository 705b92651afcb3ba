// From a bound in rendered SQL back to one that config can hold, with each var kept as a var.
#pragma once

#include <optional>

#include "analysis/facts/facts.h"
#include "text/derived_text.h"

namespace prunelint {

// The bound's predicate, with the pieces of `script` that it was made from. Nothing if it depends on
// anything that has another value in config: a query, the time of the run, a template's condition or another
// model.
std::optional<DerivedText> respelled(const Bound& bound, const DerivedText& script);

}  // namespace prunelint
