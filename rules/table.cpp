#include "rules/table.h"

#include <algorithm>
#include <array>

#include "pages.h"
#include "rules/checks.h"

namespace prunelint::rules {
namespace {

constexpr auto kRules = std::to_array<Entry>({
    {"watermark-scan", "cost", Severity::kNote, watermark_scan},
    {"unpartitioned-target", "cost", Severity::kNote, unpartitioned_target},
    {"by-source-scan", "cost", Severity::kWarning, by_source_scan},
    {"unbounded-or-branch", "cost", Severity::kWarning, unbounded_or_branch},
    {"late-partition-filter", "cost", Severity::kWarning, late_partition_filter},
    {"wrapped-partition-column", "cost", Severity::kWarning, wrapped_partition_column},
    {"subquery-bound", "cost", Severity::kWarning, subquery_bound},
    {"vacuous-bound", "cost", Severity::kWarning, vacuous_bound},
    {"join-only-bound", "cost", Severity::kWarning, join_only_bound},
    {"unbounded-merge", "cost", Severity::kWarning, unbounded_merge},
    {"unbounded-update", "cost", Severity::kWarning, unbounded_update},
    {"unbounded-delete", "cost", Severity::kWarning, unbounded_delete},
    {"full-reload", "cost", Severity::kNote, full_reload},
    {"unbounded-source", "cost", Severity::kWarning, unbounded_source},
    {"missing-partition-guard", "cost", Severity::kOff, missing_partition_guard},
    {kCostRegression, "cost", Severity::kWarning, cost_regression},
    {"bound-narrower-than-source", "correctness", Severity::kError, bound_narrower_than_source},
    {"deletes-outside-window", "correctness", Severity::kError, deletes_outside_window},
    {"partial-partition-overwrite", "correctness", Severity::kError, partial_partition_overwrite},
    {"partition-filter-required", "correctness", Severity::kError, partition_filter_required, true},
    {"missing-column", "correctness", Severity::kError, missing_column, true},
    {"type-mismatch", "correctness", Severity::kError, type_mismatch, true},
    {"impossible-condition", "correctness", Severity::kError, impossible_condition},
    {"subquery-in-on", "correctness", Severity::kWarning, subquery_in_on},
    {"duplicate-source-key", "correctness", Severity::kWarning, duplicate_source_key},
    {"unstable-key", "correctness", Severity::kWarning, unstable_key},
    {"nullable-key", "correctness", Severity::kNote, nullable_key},
    {"bound-misses-stored-row", "correctness", Severity::kWarning, bound_misses_stored_row},
    {"watermark-edge", "correctness", Severity::kWarning, watermark_edge},
    {"partial-aggregate", "correctness", Severity::kWarning, partial_aggregate},
    {"overlapping-append", "correctness", Severity::kWarning, overlapping_append},
    {"watermark-mismatch", "correctness", Severity::kWarning, watermark_mismatch},
    {"missed-change", "correctness", Severity::kWarning, missed_change},
    {"stale-row", "correctness", Severity::kWarning, stale_row},
    {"short-lookback", "correctness", Severity::kWarning, short_lookback},
    {"overwrite-window-unproven", "correctness", Severity::kNote, overwrite_window_unproven},
    {"null-checkpoint", "correctness", Severity::kNote, null_checkpoint},
    {"clock-only-window", "correctness", Severity::kOff, clock_only_window},
    {"non-atomic-reload", "correctness", Severity::kOff, non_atomic_reload},
    {"invalid-incremental-config", "framework", Severity::kError, invalid_incremental_config, true},
    {"broken-partition-filter", "framework", Severity::kError, broken_partition_filter},
    {"ignored-predicates", "framework", Severity::kWarning, ignored_predicates},
    {"frozen-predicate", "framework", Severity::kWarning, frozen_predicate},
    {"schedule-race", "framework", Severity::kWarning, schedule_race},
    {kNeedsFullRefresh, "framework", Severity::kWarning, needs_full_refresh},
    {"syntax-error", "tool", Severity::kError, syntax_error, true},
    {"not-analyzed", "tool", Severity::kNote, not_analyzed},
    {"unused-suppression", "tool", Severity::kNote, unused_suppression},
});

constexpr auto kNames = [] {
  std::array<std::string_view, kRules.size()> result;
  std::ranges::transform(kRules, result.begin(), &Entry::name);
  return result;
}();

constexpr const Page* page_named(std::string_view name) {
  return std::ranges::find(kPages, name, &Page::name);
}

static_assert(std::ranges::all_of(kNames,
                                  [](std::string_view name) { return page_named(name) != kPages.end(); }),
              "every rule needs its page");

}  // namespace

std::string_view Entry::page() const { return page_named(name)->text; }

std::string_view Entry::summary() const {
  const std::string_view body = page().substr(page().find("\n\n") + 2);
  return body.substr(0, body.find('\n'));
}

std::span<const Entry> all() { return kRules; }

std::span<const std::string_view> names() { return kNames; }

std::span<const std::string_view> groups() {
  static constexpr auto kGroups =
      std::to_array<std::string_view>({"cost", "correctness", "framework", "tool"});
  return kGroups;
}

const Entry* named(std::string_view name) {
  const auto* found = std::ranges::find(kRules, name, &Entry::name);
  return found == kRules.end() ? nullptr : found;
}

}  // namespace prunelint::rules
