#include "lint/fixes.h"

#include <algorithm>
#include <map>

namespace prunelint {

FixRound choose_fixes(const std::vector<Finding>& findings, Safety most_daring) {
  FixRound round;
  // Edits that so much as touch are kept apart, since either may change what the other should be.
  std::map<uint32_t, uint32_t> begin_by_end;
  const auto is_free = [&begin_by_end](const TextEdit& edit) {
    const auto next = begin_by_end.lower_bound(edit.span.begin);
    return next == begin_by_end.end() || next->second > edit.span.end;
  };
  for (const Finding& finding : findings) {
    if (!finding.fix || finding.fix->safety > most_daring ||
        !std::ranges::all_of(finding.fix->edits, is_free))
      continue;
    for (const TextEdit& edit : finding.fix->edits) {
      begin_by_end.emplace(edit.span.end, edit.span.begin);
      round.edits.push_back(edit);
    }
    ++round.fixes;
  }
  std::ranges::stable_sort(round.edits, {}, &TextEdit::span);
  return round;
}

}  // namespace prunelint
