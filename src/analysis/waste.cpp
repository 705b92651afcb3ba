#include "analysis/waste.h"

#include <map>
#include <tuple>

namespace prunelint {
namespace {

Waste target_waste(const Read& read) {
  switch (read.cause) {
    case Cause::kUnpartitioned: return Waste::kUnpartitioned;
    case Cause::kBySource: return Waste::kBySource;
    case Cause::kOrBranch: return Waste::kOrBranch;
    case Cause::kLateFilter: return Waste::kLateFilter;
    case Cause::kWrapped: return Waste::kWrapped;
    case Cause::kSubquery: return Waste::kSubquery;
    case Cause::kVacuous: return Waste::kVacuous;
    case Cause::kJoinOnly: return Waste::kJoinOnly;
    case Cause::kNoBound: return Waste::kUnboundedTarget;
    default: return Waste::kNone;
  }
}

Waste source_waste(const Read& read, Duty duty) {
  if (duty == Duty::kRebuild && read.loads_whole_history()) return Waste::kFullReload;
  if (read.free || read.layout->partitions() == nullptr || read.cause <= Cause::kUnpartitioned)
    return Waste::kNone;
  if (read.watermark && read.verdict != Verdict::kPruned) return Waste::kWatermark;
  if (read.cause == Cause::kOrBranch || read.cause == Cause::kWrapped || read.cause == Cause::kSubquery)
    return target_waste(read);
  return read.verdict == Verdict::kPruned ? Waste::kNone : Waste::kUnboundedSource;
}

}  // namespace

void assign_waste(StatementFacts& facts, Duty duty, bool strict) {
  // By table and by whether it is a watermark, which does not displace the table's own finding.
  std::map<std::pair<std::string, bool>, Read*> chosen;
  for (Read& read : facts.reads) {
    const bool expected = read.staging || read.layout->full_scan;
    const bool reloads = duty == Duty::kRebuild && read.loads_whole_history();
    if (expected || read.verdict == Verdict::kNotRead ||
        (read.verdict == Verdict::kPruned && !reloads && (!strict || !read.layout->layout_known())))
      continue;
    read.waste = read.role == Role::kTarget ? target_waste(read) : source_waste(read, duty);
    if (duty == Duty::kQuery || (duty == Duty::kRebuild && !facts.is_dml())) read.drives_load = false;
    if (read.waste == Waste::kNone) continue;
    // A rebuild is one finding, however many sources it has.
    const std::string table = read.waste == Waste::kFullReload ? std::string() : read.layout->name;
    Read*& kept = chosen[{table, read.waste == Waste::kWatermark}];
    const auto rank = [](const Read& each) { return std::tuple(each.role, each.waste, !each.drives_load); };
    if (kept != nullptr && rank(*kept) <= rank(read)) {
      read.waste = Waste::kNone;
      continue;
    }
    if (kept != nullptr) kept->waste = Waste::kNone;
    kept = &read;
  }
}

}  // namespace prunelint
