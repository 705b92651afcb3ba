#pragma once

#include <string>

#include "verify/edges.h"

namespace prunelint::verify {

// Spells out all that a trial can see of an obligation, so that two with one signature have one outcome.
std::string signature_of(const Obligation& obligation);

}  // namespace prunelint::verify
