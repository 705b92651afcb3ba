#include "rules/checks.h"

namespace prunelint::rules {

void unpartitioned_target(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kUnpartitioned)) {
    const std::string message =
        formatted("`{}` has no partitions, so no predicate can prune it{}", shown(*read),
                  read->verdict == Verdict::kRuntime ? "; only its clustering saves bytes" : "");
    Draft& draft = check.cost(*read, message, "read whole");
    draft.stake = Severity::kNote;
    draft.primary.location = check.place_of(read->name_span);
    draft.consequence = "each run that updates or deletes pays for the whole table";
  }
}

}  // namespace prunelint::rules
