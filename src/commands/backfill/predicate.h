#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/backfill/plan.h"

namespace prunelint::backfill {

// Stands for the partition column of a table whose layout is not known.
inline constexpr std::string_view kUnknownColumn = "partition_column";

// A filter on the table that prunes to just these.
std::string predicate_for(const Table& table, const std::vector<Chosen>& chosen);

}  // namespace prunelint::backfill
