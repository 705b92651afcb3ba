#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/backfill/plan.h"

namespace prunelint::backfill {

// Stands for the partition column of a table whose layout is not known.
inline constexpr std::string_view kUnknownColumn = "partition_column";

// Returns a filter that prunes the table to just the chosen slices.
std::string predicate_for(const Table& table, const std::vector<Chosen>& chosen);

}  // namespace prunelint::backfill
