// Chooses the source partitions that each run mode processes.
#pragma once

#include <vector>

#include "commands/backfill/plan.h"

namespace prunelint::backfill {

// Throws InputError if the other options do not suit the mode.
Mode mode_of(const Options& options);

constexpr bool compares_with_target(Mode mode) { return mode == Mode::kAuto || mode == Mode::kIncremental; }

// A target partition is loaded whole, so choosing one of its source slices chooses them all.
std::vector<Chosen> choose(const Options& options, Mode mode, const Timeline& source, const Timeline& target,
                           Grain target_grain);

}  // namespace prunelint::backfill
