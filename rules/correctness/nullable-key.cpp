#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void nullable_key(const StatementCheck& check) {
  if (!check.load.nullable_key) return;
  const UnmatchedValue& key = *check.load.nullable_key;
  Draft& draft =
      check.on_rows(Severity::kNote, key.at,
                    formatted("the {} `{}` of `{}` can be NULL, and such a row is never {}",
                              key.is_partition ? "partition column" : "key", key.column,
                              shown(*check.facts.target()), key.is_partition ? "replaced" : "matched"),
                    formatted("it comes from {}", words_for(key.origin)),
                    "give it a fallback with `COALESCE`, or leave such rows out");
  draft.consequence = "each run that reads such a row adds a copy of it";
  draft.example = formatted(
      "a row with no `{}` that the runs of 14 and 15 March 2026 both read is stored twice", key.column);
}

}  // namespace prunelint::rules
