// Chooses the source partitions that each run mode processes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/backfill/plan.h"

namespace prunelint::backfill {

// Throws InputError if the other options do not suit the mode.
Mode mode_of(const Options& options);

constexpr bool compares_with_target(Mode mode) { return mode == Mode::kAuto || mode == Mode::kIncremental; }

// A target partition is loaded whole, so choosing one of its source slices chooses them all.
std::vector<Chosen> choose(const Options& options, Mode mode, const Timeline& source, const Timeline& target,
                           TimeUnit target_grain);

// Stands for the partition column of a table whose layout is not known.
inline constexpr std::string_view kUnknownColumn = "partition_column";

// Returns a filter that prunes the table to just the chosen slices.
std::string predicate_for(const Table& table, const std::vector<Chosen>& chosen);

}  // namespace prunelint::backfill
