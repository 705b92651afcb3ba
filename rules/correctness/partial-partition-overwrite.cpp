#include "rules/checks.h"

namespace prunelint::rules {

void partial_partition_overwrite(const StatementCheck& check) {
  if (!check.load.partial_partition) return;
  const WindowConflict& found = *check.load.partial_partition;
  const std::string message = formatted("the first partition of `{}` is replaced without its rows {}",
                                        check.facts.target()->table, rows_between(found));
  check.conflict(found, message, "deletes").consequence =
      "each run cuts its oldest partition short, and no later run repairs it";
}

}  // namespace prunelint::rules
