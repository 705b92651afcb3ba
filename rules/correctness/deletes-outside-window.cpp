#include "rules/checks.h"

namespace prunelint::rules {

void deletes_outside_window(const StatementCheck& check) {
  if (!check.load.loss) return;
  const WindowConflict& found = *check.load.loss;
  const std::string message = formatted("rows of `{}` with `{}` {} are deleted and not put back",
                                        check.facts.target()->table, found.column, rows_between(found));
  check.conflict(found, message, "deletes").consequence = "those rows are lost for good";
}

}  // namespace prunelint::rules
