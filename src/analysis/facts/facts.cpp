#include "analysis/facts/facts.h"

namespace prunelint {

void Rewrite::withhold_edits() {
  safety = Safety::kManual;
  edits.clear();
}

bool Read::loads_whole_history() const {
  const bool unbounded = cause == Cause::kNoBound || cause == Cause::kVacuous || up_to_now;
  // `events_2026*` holds the shards of one year.
  const size_t digits =
      table.ends_with('*') ? table.size() - 2 - table.find_last_not_of("0123456789", table.size() - 2) : 0;
  if (digits >= 4) return false;
  return role == Role::kSource && layout->partitions() != nullptr && unbounded && drives_load &&
         other_time_filter.empty() && !watermark && !free && !staging && !layout->full_scan;
}

bool StatementFacts::is_dml() const {
  return kind == "merge" || kind == "update" || kind == "delete" || kind == "insert";
}

void StatementFacts::distrust_windows() {
  load.reset();
  for (Read& read : reads) read.rewrite.withhold_edits();
}

}  // namespace prunelint
