#include "check/bills.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "text/format.h"

namespace prunelint {
namespace {

// A saving that has a figure comes before the costliest read that has a remedy.
std::string best_remedy_of(const LoadSummary& load) {
  std::tuple<int64_t, int64_t, Verdict, std::string> best;
  for (const auto& [key, read] : load.reads) {
    const int64_t bytes = read->cost ? read->cost->bytes.likely : 0;
    const int64_t saved = read->cost ? bytes - read->cost->likely_after_fix.value_or(bytes) : 0;
    if (!read->remedy.empty()) best = std::max(best, std::tuple(saved, bytes, read->verdict, read->remedy));
  }
  return std::get<std::string>(best);
}

}  // namespace

Bill& Bill::operator+=(const Bill& other) {
  if (other.high - other.low > high - low) lacks = other.lacks;
  likely += other.likely;
  low += other.low;
  high += other.high;
  after_remedy += other.after_remedy;
  is_partial = is_partial || other.is_partial;
  return *this;
}

std::optional<Bill> bill_of(const ReadCost& cost) {
  const Pricing& pricing = cost.pricing;
  if (pricing.runs_per_month <= 0) return std::nullopt;
  return Bill{.likely = pricing.dollars_a_month(cost.bytes.likely),
              .low = pricing.dollars_a_month(cost.bytes.low),
              .high = pricing.dollars_a_month(cost.bytes.high),
              .after_remedy = pricing.dollars_a_month(cost.likely_after_fix.value_or(cost.bytes.likely)),
              .lacks = cost.lacks,
              .is_measured = cost.is_measured};
}

std::optional<Bill> estimated_bill_of(const LoadSummary& load) {
  Bill total{.remedy = best_remedy_of(load)};
  bool has_figure = false;
  for (const ExplainedStatement* statement : load.statements) {
    // What two reads of one table share is billed once.
    std::map<std::string_view, Bill> by_table;
    for (const ExplainedRead& read : statement->reads) {
      const std::optional<Bill> bill = read.cost ? bill_of(*read.cost) : std::nullopt;
      if (bill && bill->likely >= by_table[read.table].likely) by_table[read.table] = *bill;
      total.is_partial = total.is_partial ||
                         (!bill && read.verdict != Verdict::kNotRead && !is_passing(read) && !read.is_slight);
    }
    for (const auto& [table, bill] : by_table) total += bill;
    has_figure = has_figure || !by_table.empty();
  }
  return has_figure ? std::optional(std::move(total)) : std::nullopt;
}

std::vector<const MeasuredLoad*> measured_for(const LoadSummary& load, const MeasuredLoads* history) {
  if (history == nullptr || load.target == nullptr) return {};
  return measured_for(*history, table_key(load.target->table), !load.first->model.empty());
}

std::optional<Bill> bill_of(const LoadSummary& load, const MeasuredLoads* history) {
  std::optional<Bill> estimate = estimated_bill_of(load);
  const std::vector<const MeasuredLoad*> measured = measured_for(load, history);
  if (measured.size() != 1) return estimate;
  const double dollars = measured[0]->pricing(load.first->pricing).dollars_a_month(measured[0]->bytes_a_run);
  // With a table of unknown size, what the estimate does not explain may lie there, and stays.
  const double explained =
      !estimate ? 0 : (estimate->is_partial ? std::min(estimate->likely, dollars) : dollars);
  const double saved =
      estimate && estimate->likely > 0 ? explained * (1 - (estimate->after_remedy / estimate->likely)) : 0;
  return Bill{.likely = dollars,
              .low = dollars,
              .high = dollars,
              .after_remedy = dollars - saved,
              .remedy = best_remedy_of(load),
              .is_measured = true};
}

std::string remedy_in_brief(const Read& read) {
  const std::string_view table = last_part(read.table);
  const auto* source = read.remedy.as<remedy::BoundSource>();
  const auto* rebuild = read.remedy.as<remedy::LoadIncrementally>();
  if (read.excuse == Excuse::kChangeFeed)
    return formatted("cluster `{}` on `{}`", table, read.other_time_base);
  if (read.excuse != Excuse::kNone || read.watermark || read.layout->full_scan) return {};
  if (read.remedy.as<remedy::ClusterOnKey>() != nullptr) return "cluster on the key";
  if ((source != nullptr && source->feeds_totals) || (rebuild != nullptr && !rebuild->is_by_period))
    return "work out only the keys that have new rows";
  switch (read.cost_rule) {
    case CostRule::kBySource: return "bound NOT MATCHED BY SOURCE";
    case CostRule::kOrBranch: return "bound each side of the OR";
    case CostRule::kLateFilter: return "move the bound into ON";
    case CostRule::kWrapped: return formatted("test the bare `{}`", read.column);
    case CostRule::kSubquery: return "make the bound a constant";
    case CostRule::kJoinOnly:
    case CostRule::kUnboundedTarget: return "bound the target";
    case CostRule::kFullReload: return "load it incrementally";
    case CostRule::kVacuous:
    case CostRule::kUnboundedSource: return formatted("give the read of `{}` a start", table);
    default:
      return read.layout->is_unpartitioned() && read.temporary == 0 && read.verdict == Verdict::kFull
                 ? formatted("partition `{}`", table)
                 : "";
  }
}

}  // namespace prunelint
