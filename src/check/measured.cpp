#include "check/measured.h"

#include <algorithm>
#include <functional>

#include "catalog/table_name.h"
#include "text/format.h"

namespace prunelint {

Pricing MeasuredLoad::pricing(const Pricing& usual) const {
  Pricing own = usual;
  own.runs_per_month = runs_per_month;
  const double dollars =
      usual.dollars(bytes_a_run - reserved_bytes_a_run) + usual.slot_dollars(reserved_slot_ms_a_run);
  if (reserved_bytes_a_run > 0) own.price_per_tib = dollars / Pricing{1}.dollars(bytes_a_run);
  return own;
}

std::vector<const MeasuredLoad*> measured_for(const MeasuredLoads& loads, const std::string& table,
                                              bool is_models) {
  const auto namesakes = loads.find(last_part(table));
  if (namesakes == loads.end()) return {};
  std::vector<const MeasuredLoad*> found;
  for (const MeasuredLoad& load : namesakes->second) found.push_back(&load);
  const auto is_it = [&table](const MeasuredLoad* load) { return same_table(load->table, table); };
  // A model's dataset depends on the target, so its name alone will do if no table has its whole name.
  const bool may_move = is_models || table.find('{') != std::string::npos;
  if (!may_move || std::ranges::any_of(found, is_it)) std::erase_if(found, std::not_fn(is_it));
  return found;
}

std::string describe_doubt(const std::vector<const MeasuredLoad*>& namesakes) {
  return formatted(
      "the history has both `{}` and `{}`, so it prices neither; pass the `--target` that names one, or "
      "export the jobs of one project",
      namesakes[0]->table, namesakes[1]->table);
}

void price_by_history(const MeasuredLoad& load, const Pricing& pricing, Finding& finding) {
  ReadCost& cost = finding.cost ? *finding.cost : finding.cost.emplace();
  const int64_t billed = load.bytes_a_run;
  if (std::optional<ByteRange>& after = cost.after_fix)
    after = {std::min(after->low, billed), std::min(after->high, billed), std::min(after->likely, billed)};
  if (cost.likely_after_fix) cost.likely_after_fix = std::min(*cost.likely_after_fix, billed);
  cost.bytes = {billed, billed, billed};
  cost.pricing = load.pricing(pricing);
  cost.is_measured = true;
  cost.lacks = ReadCost::Lack::kNothing;
}

}  // namespace prunelint
