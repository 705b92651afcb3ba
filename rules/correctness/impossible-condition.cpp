#include <algorithm>

#include "lint/examples.h"
#include "rules/causes.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void impossible_condition(const StatementCheck& check) {
  if (!check.load.contradiction) return;
  const Contradiction& found = *check.load.contradiction;
  const std::string table = shown(*check.facts.target());
  Draft& draft =
      found.is_in_clause
          ? check.on_rows(Severity::kError, found.test,
                          formatted("this clause never applies to `{}`, as ON makes the two `{}` equal",
                                    table, found.column),
                          "this is never true of a matched row",
                          "compare a column that ON leaves free, or drop the test")
          : check.on_rows(Severity::kError, found.test,
                          formatted("no row passes this filter on `{}`, so it loads nothing into `{}`",
                                    found.column, table),
                          "no value meets this", "put the earlier end first, or join the two tests by OR");
  check.relate(draft, found.other, found.is_in_clause ? "they are made equal here" : "and this too");
  draft.consequence = found.is_in_clause ? "stored rows are never changed by it, and nothing fails"
                                         : "rows are missing, and nothing fails";
  draft.example =
      found.is_in_clause
          ? formatted(
                "a stored row and its new version have the same `{}`, say 7, and 7 neither differs from 7 "
                "nor lies before it",
                found.column)
          : (found.window.start
                 ? formatted("{} asks for the rows from {} that lie before {}",
                             run_words(*found.window.start),
                             date_words(value_at(*found.window.start, kExampleRun)),
                             date_words(value_at(*found.window.end, kExampleRun)))
                 : formatted("a row that passes `{}` fails `{}`", excerpt(found.other), excerpt(found.test)));
}

}  // namespace prunelint::rules
