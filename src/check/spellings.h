// One name for each table, however statements spell it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/flows.h"

namespace prunelint {

// For each name among the flows, the fullest one of the same table. A name that two tables fit stays as it
// is. Shards go by their wildcard.
std::map<std::string, std::string> full_spellings(const std::vector<Flow>& flows);

}  // namespace prunelint
