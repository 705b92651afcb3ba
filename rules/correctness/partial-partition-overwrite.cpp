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
                shown(*check.facts.target())),
            "this keeps stored rows out of the batch",
            "remove this test, or merge on the key instead of overwriting")
        .consequence = "a partition that gets one new row loses all its old ones";
  }
  if (const std::string_view test = check.rows.starts_at_instant; !test.empty()) {
    check
        .on_rows(
            Severity::kError, test,
            formatted("the first partition of `{}` is replaced without its rows from before the watermark",
                      shown(*check.facts.target())),
            "this starts at an instant, inside a partition",
            "cut the watermark back to the start of its partition, as `TIMESTAMP_TRUNC(..., DAY)` does")
        .consequence = "each run cuts its oldest partition short, and no later run repairs it";
  }
  if (!check.load.partial_partition) return;
  const WindowConflict& found = *check.load.partial_partition;
  const std::string message = formatted("each run replaces a partition of `{}` with only part of its rows",
                                        shown(*check.facts.target()));
  check.conflict(found, message, "deletes").consequence =
      formatted("its rows {} are lost, and no later run brings them back", rows_between(found));
}

}  // namespace prunelint::rules
