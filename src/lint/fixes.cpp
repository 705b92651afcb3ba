#include "lint/fixes.h"

#include <algorithm>
#include <map>

namespace prunelint {
namespace {

FixRound choose_among(const std::vector<const Fix*>& fixes) {
  FixRound round{fixes[0]->file};
  // Edits that so much as touch are kept apart, since either may change what the other should be.
  std::map<uint32_t, uint32_t> begin_by_end;
  const auto is_free = [&begin_by_end](const TextEdit& edit) {
    const auto next = begin_by_end.lower_bound(edit.span.begin);
    return next == begin_by_end.end() || next->second > edit.span.end;
  };
  for (const Fix* fix : fixes) {
    if (!std::ranges::all_of(fix->edits, is_free)) continue;
    for (const TextEdit& edit : fix->edits) {
      begin_by_end.emplace(edit.span.end, edit.span.begin);
      round.edits.push_back(edit);
    }
    ++round.fixes;
  }
  std::ranges::stable_sort(round.edits, {}, &TextEdit::span);
  return round;
}

}  // namespace

std::vector<FixRound> choose_fixes(const std::vector<Finding>& findings, Safety most_daring) {
  std::map<std::string_view, std::vector<const Fix*>> by_path;
  for (const Finding& finding : findings) {
    if (finding.fix && finding.fix->safety <= most_daring && finding.fix->file)
      by_path[finding.fix->file->path()].push_back(&*finding.fix);
  }
  std::vector<FixRound> rounds;
  rounds.reserve(by_path.size());
  for (const auto& [path, fixes] : by_path) rounds.push_back(choose_among(fixes));
  return rounds;
}

}  // namespace prunelint
