#include "rules/checks.h"

namespace prunelint::rules {

void partial_partition_overwrite(const Check& check) {
  if (!check.facts.load || !check.facts.load->partial_partition) return;
  const WindowConflict& found = *check.facts.load->partial_partition;
  const std::string message = formatted("the first partition of `{}` is replaced without its rows {}",
                                        check.facts.target()->table, found.rows_between);
  check.conflict(found, message, "deletes").consequence =
      "each run cuts its oldest partition short, and no later run repairs it";
}

}  // namespace prunelint::rules
