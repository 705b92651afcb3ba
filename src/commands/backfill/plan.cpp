#include "commands/backfill/plan.h"

#include <algorithm>
#include <set>

#include "commands/backfill/choice.h"
#include "text/format.h"

namespace prunelint::backfill {
namespace {

constexpr size_t kPartitionsPerJob = 4'000;
constexpr std::string_view kHowToExport =
    "`prunelint export-sql partitions` makes the export that --catalog takes";

std::string unlisted(const std::string& name) {
  return formatted("no export lists a dated partition of `{}`", name);
}

void require_partitions(const Timeline& timeline, const std::string& name) {
  const Table& table = *timeline.table;
  if (!table.stored && table.is_unpartitioned())
    throw InputError(formatted("`{}` has no partitions to choose from or to compare", name));
}

// Returns nothing if the target's grain is unknown.
std::optional<TimeUnit> grain_of(const Timeline& target) {
  if (!target.slices.empty()) return target.grain();
  const Partitioning* partitions = target.table ? target.table->partitions() : nullptr;
  return partitions != nullptr && !partitions->tentative ? std::optional(partitions->grain) : std::nullopt;
}

void check_comparable(const Options& options, Mode mode, const Timeline& source, const Timeline& target,
                      std::vector<std::string>& warnings) {
  require_partitions(target, options.target);
  if (target.slices.empty() && !target.table->stored && target.table->rows > 0)
    throw InputError(formatted("{}, though it has rows: either it has no partitions, or {}",
                               unlisted(options.target), kHowToExport));
  if (target.slices.empty()) {
    warnings.push_back(unlisted(options.target) + ", so it is taken to be empty");
    return;
  }
  if (target.grain() < source.grain())
    throw InputError(
        formatted("`{}` is partitioned by {} and `{}` by {}, so the partitions that the target lacks cannot "
                  "be told; --mode range, first, last and full need no comparison",
                  options.source, lower_case(grain_name(source.grain())), options.target,
                  lower_case(grain_name(target.grain()))));
  if (mode == Mode::kIncremental && target.slices.back().period.start > source.slices.back().period.start)
    warnings.push_back(formatted(
        "the target's newest partition, {}, is after all of the source's; --mode auto compares each one",
        target.slices.back().stored.id));
  const auto lacks_time = [](const Slice& slice) { return !slice.stored.modified; };
  const bool needs_times = mode == Mode::kAuto || options.detect_changes || source.grain() != target.grain();
  if (needs_times &&
      (std::ranges::any_of(source.slices, lacks_time) || std::ranges::any_of(target.slices, lacks_time)))
    warnings.emplace_back(
        "some partitions have no `last_modified_time` in the export, so a change to them is not seen");
}

size_t partitions_written(const std::vector<Chosen>& chosen, TimeUnit grain) {
  std::set<Micros> starts;
  for (const auto& [slice, reason] : chosen) {
    for (Micros start = floor_to(slice.period.start, grain); start < slice.period.end();
         start = add_one(start, grain))
      starts.insert(start);
  }
  return starts.size();
}

std::optional<int64_t> bytes_of(const std::vector<Chosen>& chosen) {
  int64_t total = 0;
  for (const auto& [slice, reason] : chosen) {
    if (!slice.stored.bytes) return std::nullopt;
    total = sum_of(total, *slice.stored.bytes);
  }
  return total;
}

void add_warnings(const Timeline& source, Plan& plan) {
  if (plan.target_partitions > kPartitionsPerJob)
    plan.warnings.push_back(formatted(
        "this writes {} partitions, and BigQuery allows 4,000 to a job; split it into {} with --mode range",
        plan.target_partitions,
        counted((plan.target_partitions + kPartitionsPerJob - 1) / kPartitionsPerJob, "job")));
  for (const StoredPartition& special : source.special) {
    if (special.rows != 0)
      plan.warnings.push_back(formatted("the rows in `{}` of `{}` have no dated partition, and are left out",
                                        special.id, plan.source));
  }
  if (!plan.chosen.empty() && source.table->partitions() == nullptr)
    plan.warnings.push_back(
        formatted("`{}` stands for the partition column of `{}`; a catalog with its DDL names it",
                  kUnknownColumn, plan.source));
}

}  // namespace

Plan plan_backfill(const Options& options, const Catalog& catalog, const Pricing& pricing) {
  const Mode mode = mode_of(options);
  const Timeline source = timeline_of(catalog, options.source);
  require_partitions(source, options.source);
  if (source.slices.empty()) throw InputError(formatted("{}; {}", unlisted(options.source), kHowToExport));
  const Timeline target = options.target.empty() ? Timeline() : timeline_of(catalog, options.target);
  Plan plan{options.source, options.target, options.mode, source.slices.size()};
  if (compares_with_target(mode)) check_comparable(options, mode, source, target, plan.warnings);

  const TimeUnit grain = grain_of(target).value_or(source.grain());
  plan.chosen = choose(options, mode, source, target, grain);
  plan.target_partitions = partitions_written(plan.chosen, grain);
  plan.predicate = predicate_for(*source.table, plan.chosen);
  plan.bytes = bytes_of(plan.chosen);
  plan.full_bytes = source.table->bytes;
  plan.pricing = pricing;
  plan.lateness = lateness_of(source);
  plan.stated_late_data = source.table->late_data;
  add_warnings(source, plan);
  return plan;
}

}  // namespace prunelint::backfill
