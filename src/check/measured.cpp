#include "check/measured.h"

#include <algorithm>

#include "catalog/table_name.h"

namespace prunelint {
namespace {

// A model's dataset depends on the target, so its name alone will do if only one table has it.
const MeasuredLoad* load_of(const MeasuredLoads& loads, const Finding& finding) {
  std::vector<const MeasuredLoad*> namesakes;
  for (const auto& [table, load] : loads) {
    if (same_table(table, finding.written)) return &load;
    if (last_part(table) == last_part(finding.written)) namesakes.push_back(&load);
  }
  const bool may_move = !finding.model.empty() || finding.written.find('{') != std::string::npos;
  return may_move && namesakes.size() == 1 ? namesakes[0] : nullptr;
}

}  // namespace

void price_by_history(const MeasuredLoads& loads, double price_per_tib, Finding& finding) {
  const MeasuredLoad* load = finding.written.empty() ? nullptr : load_of(loads, finding);
  if (load == nullptr) return;
  ReadCost& cost = finding.cost ? *finding.cost : finding.cost.emplace();
  if (cost.after_fix)
    cost.after_fix = {std::min(cost.after_fix->low, load->bytes_a_run),
                      std::min(cost.after_fix->high, load->bytes_a_run)};
  cost.bytes = {load->bytes_a_run, load->bytes_a_run};
  cost.pricing = {price_per_tib, load->runs_per_month};
  cost.is_measured = true;
}

}  // namespace prunelint
