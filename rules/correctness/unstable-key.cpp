#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void unstable_key(const StatementCheck& check) {
  if (!check.rows.unstable_key) return;
  const UnmatchedValue& key = *check.rows.unstable_key;
  check
      .on_rows(Severity::kWarning, key.at,
               formatted("the key `{}` of `{}` is made from {}, so it never matches a stored row", key.column,
                         shown(*check.facts.target()), words_for(key.origin)),
               "this differs on every run",
               "make the key from the columns that identify the row, such as a hash of them")
      .consequence = "a row that is read again is inserted again";
}

}  // namespace prunelint::rules
