#include "analysis/facts.h"

namespace prunelint {

void Rewrite::withhold_edits() {
  safety = Safety::kManual;
  edits.clear();
}

bool Read::loads_whole_history() const {
  const bool unbounded = cause == Cause::kNoBound || cause == Cause::kVacuous;
  return role == Role::kSource && unbounded && drives_load && other_time_filter.empty() && !watermark &&
         !free && !staging && !layout->full_scan;
}

bool StatementFacts::is_dml() const {
  return kind == "merge" || kind == "update" || kind == "delete" || kind == "insert";
}

void StatementFacts::distrust_windows() {
  load.reset();
  for (Read& read : reads) read.rewrite.withhold_edits();
}

}  // namespace prunelint
