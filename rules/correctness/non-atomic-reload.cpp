#include "rules/checks.h"

namespace prunelint::rules {

void non_atomic_reload(const StatementCheck& check) {
  if (check.load.cleared_outside_transaction.empty()) return;
  const std::string message =
      formatted("readers can see `{}` between the delete and the insert, and a failure there leaves it so",
                shown(*check.facts.target()));
  Draft& draft = check.on_rows(
      Severity::kWarning, check.facts.keyword, message, "refilled here",
      "put both statements between `BEGIN TRANSACTION` and `COMMIT TRANSACTION`, or use one `MERGE ... "
      "ON FALSE`");
  check.relate(draft, check.load.cleared_outside_transaction, "cleared here");
}

}  // namespace prunelint::rules
