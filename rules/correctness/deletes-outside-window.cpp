#include "rules/checks.h"

namespace prunelint::rules {

void deletes_outside_window(const Check& check) {
  if (!check.facts.load || !check.facts.load->loss) return;
  const WindowConflict& found = *check.facts.load->loss;
  const std::string message = formatted("rows of `{}` with `{}` {} are deleted and not put back",
                                        check.facts.target()->table, found.column, found.rows_between);
  check.conflict(found, message, "deletes").consequence = "those rows are lost for good";
}

}  // namespace prunelint::rules
