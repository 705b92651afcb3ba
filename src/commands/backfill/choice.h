// The run modes.
#pragma once

#include <vector>

#include "commands/backfill/plan.h"

namespace prunelint::backfill {

// Throws InputError for options that do not go with it.
Mode mode_of(const Options& options);

constexpr bool compares_with_target(Mode mode) { return mode == Mode::kAuto || mode == Mode::kIncremental; }

// A partition of the target is loaded whole, so all the slices that make it up are chosen with any one of
// them.
std::vector<Chosen> choose(const Options& options, Mode mode, const Timeline& source, const Timeline& target,
                           Grain target_grain);

}  // namespace prunelint::backfill
