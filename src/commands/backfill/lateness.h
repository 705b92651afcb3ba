// How long after their own end the partitions of a source were last changed.
#pragma once

#include <optional>
#include <string>

#include "commands/backfill/timeline.h"

namespace prunelint::backfill {

struct Lateness {
  size_t partitions = 0;  // that the figures are of; with none, there are no figures
  size_t rewritten = 0;   // in bulk, and left out
  Micros median = 0;
  Micros usual = 0;  // the 95th percentile
  Micros most = 0;
  std::string latest;  // the id of the partition that has it

  // The settings of `late_data` that cover `most` and `usual`.
  Micros covers_all = 0;
  Micros covers_usual = 0;
};

// Empty if the export has no times of change.
std::optional<Lateness> lateness_of(const Timeline& source);

}  // namespace prunelint::backfill
