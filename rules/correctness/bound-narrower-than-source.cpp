#include "rules/checks.h"

namespace prunelint::rules {

void bound_narrower_than_source(const StatementCheck& check) {
  if (!check.load.duplicates) return;
  const WindowConflict& found = *check.load.duplicates;
  const std::string message = formatted("each run duplicates rows of `{}`", shown(*check.facts.target()));
  check.conflict(found, message, found.shape == WindowConflict::Shape::kKeyedMerge ? "matches" : "deletes", "are inserted again", check.load.later.clears)
      .consequence = "each run adds another copy of those rows";
}

}  // namespace prunelint::rules
