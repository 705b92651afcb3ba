#include "rules/checks.h"

namespace prunelint::rules {

void watermark_scan(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kWatermark)) {
    const std::optional<ReadCost> cost = cost_of(*read, check.pricing);
    const std::string message =
        formatted("a watermark reads every partition of `{}`, at {}", shown(*read),
                  cost && cost->bytes_per_row > 0 ? counted(cost->bytes_per_row, "byte") + " a row"
                                                  : "about 8 bytes a row for each date column it uses");
    Draft& draft = check.cost(*read, message, "only feeds MAX or MIN");
    draft.stake = Severity::kNote;
    draft.primary.location = check.place_of(read->name_span);
    draft.consequence = cost ? "" : "a billion rows come to about 8 GB a run";
  }
}

}  // namespace prunelint::rules
