#include "rules/checks.h"

namespace prunelint::rules {

namespace {

void report_repetition(const Repetition& found, const StatementCheck& check) {
  using enum Repetition::Cause;
  const std::string table = shown(*check.facts.target());
  const std::string message =
      found.cause == kBesideListedPartitions
          ? formatted("each run replaces only the listed partitions of `{}`, but inserts the rows of all",
                      table)
          : formatted("each run appends {} to `{}`",
                      found.cause == kNoFilter ? "the whole source" : "everything from the run's date on",
                      table);
  Draft& draft = check.on_rows(Severity::kWarning, found.at, message,
                               found.cause == kNoEnd ? "this has no end" : "nothing filters the source",
                               found.cause == kNoEnd
                                   ? "end the window where the next run's starts, or add a key"
                                   : "filter the source to the rows that are new, or that are replaced");
  draft.basis = found.basis;
  draft.consequence = "a row is inserted again by every run that reads it";
}

}  // namespace

void overlapping_append(const StatementCheck& check) {
  if (check.rows.repetition && !check.load.overlap) report_repetition(*check.rows.repetition, check);
  if (!check.load.overlap) return;
  const Overlap& risk = *check.load.overlap;
  const std::string message =
      formatted("each run appends `{}` {} to `{}`, so {} insert the same rows again", risk.column,
                describe(risk.window), shown(*check.facts.target()),
                risk.period ? formatted("runs {} apart", describe_duration(*risk.period)) : "daily runs");
  Draft& draft =
      check.on_rows(Severity::kWarning, risk.window.test(), message,
                    risk.period ? "longer than the time between two runs" : "longer than 24 hours");
  draft.consequence = "a row is doubled by every run whose window holds it";
  draft.remedy = {remedy::StopOverlap{risk.period}};
  draft.depends_on_period = true;
}

}  // namespace prunelint::rules
