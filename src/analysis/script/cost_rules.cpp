#include "analysis/script/pending_facts.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace prunelint {
namespace {

CostRule rule_for_target(const Read& read) {
  switch (read.cause) {
    case Cause::kUnpartitioned: return CostRule::kUnpartitioned;
    case Cause::kBySource: return CostRule::kBySource;
    case Cause::kOrBranch: return CostRule::kOrBranch;
    case Cause::kLateFilter: return CostRule::kLateFilter;
    case Cause::kWrapped: return CostRule::kWrapped;
    case Cause::kSubquery: return CostRule::kSubquery;
    case Cause::kVacuous: return CostRule::kVacuous;
    case Cause::kJoinOnly: return CostRule::kJoinOnly;
    case Cause::kNoBound: return CostRule::kUnboundedTarget;
    default: return CostRule::kNone;
  }
}

CostRule rule_for_source(const Read& read, StatementRole role) {
  if (role == StatementRole::kRebuild && loads_whole_history(read)) return CostRule::kFullReload;
  if (read.free || read.layout->is_unpartitioned() || !is_fault_of_statement(read.cause))
    return CostRule::kNone;
  if (read.watermark && read.verdict != Verdict::kPruned) return CostRule::kWatermark;
  if (read.hides_a_fault() && read.watermark) return CostRule::kNone;
  if (read.hides_a_fault())
    return read.cause == Cause::kNoBound ? CostRule::kUnboundedSource : rule_for_target(read);
  if (read.cause == Cause::kOrBranch || read.cause == Cause::kWrapped || read.cause == Cause::kSubquery)
    return rule_for_target(read);
  return read.verdict == Verdict::kPruned ? CostRule::kNone : CostRule::kUnboundedSource;
}

}  // namespace

bool loads_whole_history(const Read& read) {
  const bool unbounded = read.cause == Cause::kNoBound || read.cause == Cause::kVacuous || read.up_to_now;
  // `events_2026*` holds the shards of one year.
  const std::string& name = read.table;
  if (name.ends_with('*') && name.size() - 2 - name.find_last_not_of("0123456789", name.size() - 2) >= 4)
    return false;
  // Ranges of an integer have no newest partition to resume from.
  const Partitioning* partitions = read.layout->partitions();
  return read.role == Role::kSource && partitions != nullptr &&
         partitions->kind != Partitioning::Kind::kIntegerRange && unbounded && read.drives_load &&
         read.other_time_filter.empty() && !read.watermark && !read.free && !read.staging &&
         !read.layout->full_scan;
}

void assign_cost_rules(StatementFacts& facts, StatementRole role, bool strict) {
  // By table and by whether it is a watermark, which does not displace the table's own finding.
  std::map<std::pair<std::string, bool>, Read*> chosen;
  const bool filters_a_source = std::ranges::any_of(facts.reads, [](const Read& read) {
    return read.role == Role::kSource &&
           (read.verdict == Verdict::kPruned || !read.other_time_filter.empty() ||
            (is_fault(read.cause) && !read.span.empty() && read.cause != Cause::kJoinOnly));
  });
  for (Read& read : facts.reads) {
    const bool expected = read.staging || read.layout->full_scan || role == StatementRole::kFirstBuild;
    const bool reloads = role == StatementRole::kRebuild && loads_whole_history(read);
    if (expected || read.verdict == Verdict::kNotRead ||
        (read.verdict == Verdict::kPruned && !reloads && !read.hides_a_fault() &&
         (!strict || !read.layout->layout_known())))
      continue;
    read.cost_rule = read.role == Role::kTarget ? rule_for_target(read) : rule_for_source(read, role);
    if (role == StatementRole::kQuery || (role == StatementRole::kRebuild && !is_dml(facts.kind)))
      read.drives_load = false;
    if (read.cost_rule == CostRule::kNone) continue;
    // A rebuild is one finding, however many sources it has, and so is a load that filters none of them.
    const bool is_of_whole_load = read.cost_rule == CostRule::kFullReload ||
                                  (read.cost_rule == CostRule::kUnboundedSource && !filters_a_source &&
                                   !chosen.contains({read.layout->name, false}));
    const std::string table = is_of_whole_load ? std::string() : read.layout->name;
    Read*& kept = chosen[{table, read.cost_rule == CostRule::kWatermark}];
    const auto rank = [](const Read& each) {
      return std::tuple(each.role, each.cost_rule, !each.drives_load, each.excuse != Excuse::kNone,
                        -each.layout->bytes.value_or(0));
    };
    if (kept != nullptr && rank(*kept) <= rank(read)) {
      read.cost_rule = CostRule::kNone;
      continue;
    }
    if (kept != nullptr) kept->cost_rule = CostRule::kNone;
    kept = &read;
  }
  // Where nothing picks a batch, the filter that the sources lack is the one step, and no bound can help
  // before it.
  const auto whole_load = chosen.find({"", false});
  if (facts.load && facts.load->ignores_the_run == Basis::kShown && whole_load != chosen.end() &&
      whole_load->second->drives_load && whole_load->second->excuse == Excuse::kNone &&
      facts.reads[0].remedy.as<remedy::Advice>() != nullptr)
    facts.reads[0].cost_rule = CostRule::kNone;
}

}  // namespace prunelint
