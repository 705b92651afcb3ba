#include "check/results.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace prunelint {
namespace {

template <typename T>
void move_append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

std::optional<double> Results::added_dollars() const {
  std::optional<double> total;
  for (const LoadChange& change : load_changes) {
    if (change.dollars_before && change.dollars_after) total = total.value_or(0) + change.added_dollars();
  }
  return total;
}

void Results::take(Results other) {
  move_append(findings, other.findings);
  move_append(explained, other.explained);
  move_append(models, other.models);
  move_append(declared, other.declared);
  for (const auto& [name, reads] : other.unknown_layouts) unknown_layouts[name] += reads;
  catalog_hits += other.catalog_hits;
  catalog_misses.merge(other.catalog_misses);
  move_append(errors, other.errors);
  move_append(unknown_targets, other.unknown_targets);
  move_append(checked_paths, other.checked_paths);
  move_append(changed_paths, other.changed_paths);
  move_append(warnings, other.warnings);
  move_append(timed, other.timed);
  move_append(fills, other.fills);
  move_append(scopes, other.scopes);
  move_append(stated_suppressions, other.stated_suppressions);
  diff += other.diff;
  files += other.files;
  statements += other.statements;
  not_analyzed += other.not_analyzed;
  fixed += other.fixed;
  withheld_edits += other.withheld_edits;
}

void Results::sort() {
  const auto place = [](const Finding& finding) {
    return std::tie(finding.primary.location.file->path(), finding.primary.location.span.begin, finding.rule);
  };
  std::ranges::stable_sort(findings, {}, place);
  std::ranges::stable_sort(explained, {}, [](const ExplainedStatement& statement) {
    return std::tie(statement.location.file->path(), statement.location.span.begin);
  });
}

void Results::show_from(Severity least) {
  const auto rest = std::ranges::stable_partition(
      findings, [least](const Finding& finding) { return finding.severity >= least; });
  std::ranges::move(rest, std::back_inserter(unshown));
  findings.erase(rest.begin(), rest.end());
}

std::vector<const Finding*> Results::all() const {
  std::vector<const Finding*> every;
  for (const std::vector<Finding>* list : {&findings, &unshown}) {
    for (const Finding& finding : *list) every.push_back(&finding);
  }
  return every;
}

void Results::sort_by_cost() {
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
    if (!finding.cost) return -1.0;
    const Pricing& pricing = finding.cost->pricing;
    return pricing.dollars(finding.cost->bytes.likely) *
           (pricing.runs_per_month > 0 ? pricing.runs_per_month : 1);
  });
}

void Results::drop_repeats() {
  const auto is_repeat = [](const Finding& a, const Finding& b) {
    const Location& first = a.primary.location;
    const Location& second = b.primary.location;
    return a.rule == b.rule && first.span == second.span && a.message == b.message &&
           first.file->path() == second.file->path();
  };
  const auto repeats = std::ranges::unique(findings, is_repeat);
  findings.erase(repeats.begin(), repeats.end());
}

}  // namespace prunelint
