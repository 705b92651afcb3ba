#include "rules/checks.h"

namespace prunelint::rules {

void deletes_outside_window(const StatementCheck& check) {
  if (!check.load.loses_rows()) return;
  const WindowConflict& found = *check.load.loss;
  const std::string message = formatted("each run loses rows of `{}`", shown(*check.facts.target()));
  check.conflict(found, message, "deletes", "are lost", check.load.later.refills).consequence =
      "those rows are deleted and not put back";
}

}  // namespace prunelint::rules
