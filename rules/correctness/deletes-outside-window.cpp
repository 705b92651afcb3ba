#include "rules/checks.h"

namespace prunelint::rules {

void deletes_outside_window(const StatementCheck& check) {
  if (!check.load.loss) return;
  const WindowConflict& found = *check.load.loss;
  const std::string message = formatted("each run loses rows of `{}`", shown(*check.facts.target()));
  check.conflict(found, message, "deletes").consequence =
      formatted("rows with `{}` {} are deleted and not put back", found.column, rows_between(found));
}

}  // namespace prunelint::rules
