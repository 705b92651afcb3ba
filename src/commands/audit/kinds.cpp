#include "commands/audit/kinds.h"

namespace prunelint::audit {

std::string_view page_of_waste(std::string_view name) {
  if (name == kDmlRewrite)
    return R"(# dml-rewrite

`audit` found a recurring MERGE, UPDATE or DELETE that reads all of its target.

Its plans read the target with no partition filter, or it bills at least 80% of the table's size beyond its
unfiltered sources. Bound the target by a constant: `prunelint rule unbounded-merge` shows how, and
`audit --project` points at the file.
)";
  if (name == kFullTableScan)
    return R"(# full-table-scan

`audit` found a recurring job that reads all of a table which it does not write.

Its plans read that table with no partition filter, or with no filter at all if the layout is unknown. Of several
tables, the largest that could account for the bill is named. Give the read a constant start, or load incrementally:
see `prunelint rule unbounded-source` and `prunelint rule full-reload`.
)";
  if (name == kLargeUnpartitionedTable)
    return R"(# large-unpartitioned-table

`audit` found jobs that read a table of 10 GiB or more which has no partitions.

No filter can prune it. Where it is the largest table of a recurring job, the finding has that job's dollars.
Recreate it with partitions on a date that its readers filter on, or clustered on their key.
)";
  return {};
}

}  // namespace prunelint::audit
