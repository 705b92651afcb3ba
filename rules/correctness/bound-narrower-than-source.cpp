#include "lint/examples.h"
#include "rules/checks.h"

namespace prunelint::rules {

void bound_narrower_than_source(const StatementCheck& check) {
  if (const std::optional<ColumnWindow>& days = check.load.several_days) {
    const Stretch loaded = *stretch_of(days->window, common_type(days->window, days->window));
    Draft& draft = check.on_rows(
        Severity::kError, days->window.test(),
        formatted("the job writes one partition of `{}`, but the query gives several days of `{}`",
                  shown(*check.facts.target()), days->column),
        "this is more than a day", "load only the day that the job names, or replace the days with a MERGE");
    draft.consequence = "BigQuery refuses rows that belong to another partition, so the job fails";
    draft.example = formatted("{} gives {}", run_words(*loaded.start), stretch_words(loaded));
  }
  if (!check.load.duplicates) return;
  const WindowConflict& found = *check.load.duplicates;
  const std::string message = formatted("each run duplicates rows of `{}`", shown(*check.facts.target()));
  check
      .conflict(found, message, found.shape == WindowConflict::Shape::kKeyedMerge ? "matches" : "deletes",
                "are inserted again", check.load.later.clears)
      .consequence = "each run adds another copy of those rows";
}

}  // namespace prunelint::rules
