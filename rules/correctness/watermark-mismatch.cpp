#include <algorithm>

#include "lint/examples.h"
#include "rules/causes.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

namespace {

// `INSERT INTO refunds ... WHERE synced_at > (SELECT MAX(synced_at) FROM payments)`. A table of checkpoints
// looks the same, so the finding stands only if that table is seen to be filled from other sources.
void report_foreign_watermark(const StatementCheck& check) {
  const Load& load = check.load;
  const auto filter = std::ranges::find_if(load.batch, &BatchFilter::has_own_mark);
  const auto is_own_watermark = [](const BatchFilter& each) {
    return each.source == BatchFilter::Source::kWatermark;
  };
  if (load.mode != WriteMode::kAppend || filter == load.batch.end() ||
      std::ranges::any_of(load.batch, is_own_watermark))
    return;
  const Anchor& watermark = *filter->anchor();
  const std::string table = shown(*check.facts.target());
  Draft& draft = check.on_rows(
      Severity::kWarning, watermark.source,
      formatted("`{}` resumes from the newest `{}` of `{}`, which another load fills from another source",
                table, watermark.column, last_part(watermark.table)),
      "this does not say how far this load has come",
      formatted("take the watermark from `{}` itself", table));
  draft.consequence = "rows are skipped or appended twice, depending on which load runs first";
  draft.example =
      formatted("once `{}` has been loaded up to 15 March 2026, the rows of 14 March never reach `{}`",
                last_part(watermark.table), table);
  draft.unrelated_to = Fill{watermark.table, fill_of(check.facts).inputs};
  draft.unrelated_to->inputs.push_back(table_key(check.facts.target()->table));
}

}  // namespace

void watermark_mismatch(const StatementCheck& check) {
  const BatchFilter* filter = mismatched_watermark(check.load);
  if (filter == nullptr) return report_foreign_watermark(check);
  const std::string& stored = filter->anchor()->column;
  const std::string& tested = filter->time.name;
  Draft& draft = check.on_rows(
      Severity::kWarning, filter->test,
      formatted("the watermark is the newest `{}` in `{}`, but the source is filtered on `{}`", stored,
                shown(*check.facts.target()), tested),
      formatted("`{}` does not hold the newest `{}` that was loaded", stored, tested),
      formatted(
          "take the watermark from the column that holds the source's `{}`, or filter on the source of `{}`",
          tested, stored));
  check.relate(draft, filter->anchor()->source, "watermark taken here");
  draft.consequence = "rows are skipped or appended twice whenever the two columns differ";
  draft.example = formatted(
      "if the newest `{}` is 14 March 2026, a stored row whose `{}` is 15 March 2026 is appended again",
      stored, tested);
}

}  // namespace prunelint::rules
