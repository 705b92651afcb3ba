// How long after their own end the partitions of a source were last changed.
#pragma once

#include <optional>
#include <string>

#include "commands/backfill/timeline.h"

namespace prunelint::backfill {

struct Lateness {
  size_t partitions = 0;  // How many partitions were measured. If it is 0, the figures are unset.
  size_t rewritten = 0;   // How many were left out because they were rewritten in bulk.
  Micros median = 0;
  Micros usual = 0;  // the 95th percentile
  Micros most = 0;
  std::string latest;  // The id of the partition that was changed `most` late.

  // The settings of `late_data` that cover `most` and `usual`.
  Micros covers_all = 0;
  Micros covers_usual = 0;
};

// Returns nothing if the export has no modification times.
std::optional<Lateness> lateness_of(const Timeline& source);

}  // namespace prunelint::backfill
