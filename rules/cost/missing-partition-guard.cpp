#include "rules/checks.h"

namespace prunelint::rules {

void missing_partition_guard(const StatementCheck& check) {
  const Read* target = check.facts.target();
  if (target == nullptr || !is_dml(check.facts.kind) || target->staging || target->layout->full_scan) return;
  const Partitioning* partitions = target->layout->partitions();
  // Unless a declaration says that the option is off, it may well be on.
  if (partitions == nullptr || target->layout->requires_partition_filter != false) return;
  const std::string advice = formatted(
      "run `ALTER TABLE {} SET OPTIONS (require_partition_filter = TRUE)` once every reader has a bound",
      target->name_span);
  Draft& draft = check.on_rows(Severity::kWarning, target->name_span,
                               formatted("`{}` does not require a partition filter", target->table),
                               "any query may scan it whole", advice);
  relate_layout(draft, *target->layout);
}

}  // namespace prunelint::rules
