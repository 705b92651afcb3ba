// JavaScript that runs without an error, and does not write the SQL that it seems to.
#pragma once

#include <vector>

#include "frontends/dataform/script.h"

namespace prunelint::dataform {

std::vector<ConfigFault> script_slips(const Build& build);

}  // namespace prunelint::dataform
