#include "rules/checks.h"

namespace prunelint::rules {

void bound_narrower_than_source(const StatementCheck& check) {
  if (!check.load.duplicates) return;
  const WindowConflict& found = *check.load.duplicates;
  const std::string message = formatted("rows of `{}` with `{}` {} are inserted again",
                                        check.facts.target()->table, found.column, rows_between(found));
  check.conflict(found, message, found.shape == WindowConflict::Shape::kKeyedMerge ? "matches" : "deletes")
      .consequence = "each run adds another copy of those rows";
}

}  // namespace prunelint::rules
