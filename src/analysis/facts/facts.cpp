#include "analysis/facts/facts.h"

namespace prunelint {

bool Read::loads_whole_history() const {
  const bool unbounded = cause == Cause::kNoBound || cause == Cause::kVacuous || up_to_now;
  // `events_2026*` holds the shards of one year.
  const size_t digits =
      table.ends_with('*') ? table.size() - 2 - table.find_last_not_of("0123456789", table.size() - 2) : 0;
  if (digits >= 4) return false;
  return role == Role::kSource && layout->partitions() != nullptr && unbounded && drives_load &&
         other_time_filter.empty() && !watermark && !free && !staging && !layout->full_scan;
}

}  // namespace prunelint
