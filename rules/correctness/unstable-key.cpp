#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void unstable_key(const StatementCheck& check) {
  if (!check.load.unstable_key) return;
  const UnmatchedValue& key = *check.load.unstable_key;
  const bool is_never_equal = key.origin <= UnmatchedValue::Origin::kClock;
  Draft& draft = check.on_rows(
      Severity::kWarning, key.at,
      formatted("the key `{}` of `{}` is made from {}, so {}", key.column, shown(*check.facts.target()),
                words_for(key.origin),
                is_never_equal ? "it never matches a stored row" : "a row that changes no longer matches"),
      is_never_equal ? "this differs on every run" : "this changes from run to run",
      "make the key from the columns that identify the row, such as a hash of them");
  draft.basis = key.basis;
  draft.consequence = "a row that is read again is inserted again";
  draft.example = formatted(
      "a row that is stored on 14 March 2026 has another `{}` on 15 March, and is stored again", key.column);
}

}  // namespace prunelint::rules
