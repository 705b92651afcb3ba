#include "rules/checks.h"

namespace prunelint::rules {

void partial_partition_overwrite(const StatementCheck& check) {
  if (const std::string_view test = check.rows.leaves_out_stored;
      !test.empty() && !check.load.partial_partition) {
    check
        .on_rows(
            Severity::kError, test,
            formatted(
                "whole partitions of `{}` are replaced by a batch that leaves out the rows which they hold",
                check.facts.target()->table),
            "this keeps stored rows out of the batch",
            "remove this test, or merge on the key instead of overwriting")
        .consequence = "a partition that gets one new row loses all its old ones";
  }
  if (const std::string_view test = check.rows.starts_at_instant; !test.empty()) {
    check
        .on_rows(
            Severity::kError, test,
            formatted("the first partition of `{}` is replaced without its rows from before the watermark",
                      check.facts.target()->table),
            "this starts at an instant, inside a partition",
            "cut the watermark back to the start of its partition, as `TIMESTAMP_TRUNC(..., DAY)` does")
        .consequence = "each run cuts its oldest partition short, and no later run repairs it";
  }
  if (!check.load.partial_partition) return;
  const WindowConflict& found = *check.load.partial_partition;
  const std::string message = formatted("the first partition of `{}` is replaced without its rows {}",
                                        check.facts.target()->table, rows_between(found));
  check.conflict(found, message, "deletes").consequence =
      "each run cuts its oldest partition short, and no later run repairs it";
}

}  // namespace prunelint::rules
