#include "rules/checks.h"

namespace prunelint::rules {

void unbounded_source(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kUnboundedSource)) {
    std::string cause = read->span.empty() || read->verdict == Verdict::kRuntime
                            ? formatted("nothing bounds `{}`", read->column)
                            : std::string(read->evidence->reason);
    if (!read->other_time_filter.empty())
      cause = formatted("it is filtered on `{}`, but the partition column is `{}`", read->other_time_filter,
                        read->column);
    Draft& draft = check.cost(*read, formatted("{}: {}", check.scan_of(*read), cause),
                              formatted("no constant bound on `{}` reaches this scan", read->column));

    draft.primary.location = check.place_of(read->name_span);
    check.relate(draft, read->span, "this does not prune it");
  }
}

}  // namespace prunelint::rules
