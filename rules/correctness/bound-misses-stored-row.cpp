#include "lint/words.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {
namespace {

// Why the source may send a key whose stored row is out of sight, and what to do about it.
std::pair<std::string, std::string> words_for(const HiddenRow& hidden) {
  const std::string& column = hidden.conflict.column;
  const std::string cluster = "remove the bound, and cluster on the key instead";
  switch (hidden.reason) {
    using enum HiddenRow::Reason;
    case kWatermark: return {"its source resumes from a watermark that may be older", {}};
    case kUpdates:
      return {formatted("the source picks rows by `{}`, whatever their `{}`", hidden.source_column, column),
              {}};
    case kOpenRows:
      return {formatted("the source brings back the stored rows whose `{}` is NULL", column),
              formatted("let the bound through with `OR ... IS NULL` on the target's `{}`", column)};
    case kNoFilter: return {"the source sends every row", "give the source the same window"};
    default: return {formatted("`{}` changes when a key is loaded again", column), cluster};
  }
}

}  // namespace

void bound_misses_stored_row(const StatementCheck& check) {
  // A proof about the same rows says more.
  if (!check.load.hidden_row || check.load.duplicates) return;
  const HiddenRow& hidden = *check.load.hidden_row;
  const WindowConflict& bound = hidden.conflict;
  const std::string table = shown(*check.facts.target());
  if (hidden.reason == HiddenRow::Reason::kOverwrite) {
    Draft& draft = check.on_rows(
        Severity::kWarning, hidden.at,
        formatted("a key of `{}` that changes moves to a newer `{}`, and its old row stays behind", table,
                  bound.column),
        "this keeps one row for each key, but only within the batch",
        "merge on the key, or partition on a date that never changes for a key");
    draft.basis = hidden.basis;
    draft.consequence = "the table gets a row for each version of a key";
    draft.example =
        "key 7 is stored under 2 March 2026; when it changes on 15 March, it is stored under that day too";
    return;
  }
  const auto [cause, advice] = words_for(hidden);
  Draft& draft = check.on_rows(
      Severity::kWarning, bound.target_test,
      formatted("`{}` is matched only within {}, but {}", table,
                describe_briefly(bound.target).empty() ? "a bound" : describe_briefly(bound.target), cause),
      "this can hide the stored row of a key", advice);
  draft.consequence = "a key whose stored row is hidden is inserted again";
  draft.example = formatted(
      "key 7 is stored with the `{}` 2 March 2025; when it comes again on 15 March 2026, it is not found and "
      "gets a second row",
      bound.column);
  if (hidden.reason == HiddenRow::Reason::kOpenRows)
    draft.example =
        formatted("key 7 is stored with no `{}`; when it comes again, it is not found and gets a second row",
                  bound.column);
  draft.basis = hidden.basis;
  check.relate(draft, hidden.at, "this picks the source's rows");
  if (!advice.empty()) return;
  draft.remedy = bound.remedy;
  draft.conflict = &bound;
}

}  // namespace prunelint::rules
