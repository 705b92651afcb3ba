#include "check/load_changes.h"

#include <algorithm>
#include <cmath>

#include "catalog/table_name.h"
#include "check/bills.h"
#include "check/load_list.h"
#include "text/format.h"

namespace prunelint {
namespace {

using Differences = std::vector<LoadChange::Difference>;

void note_difference(Differences& found, std::string_view what, std::string before, std::string after) {
  if (before != after) found.push_back({std::string(what), std::move(before), std::move(after)});
}

std::string how_it_writes(const LoadSummary* load) {
  if (load == nullptr || load->target == nullptr) return {};
  if (load->is_rebuild) return "rebuild";
  return load->load != nullptr ? write_words(*load->load) : load->first->verb;
}

std::string what_it_reads(const ExplainedRead& read) {
  return formatted("{}{}{}", name_of(read.verdict), read.window.empty() ? "" : ", ", read.window);
}

void compare_verdicts(const ExplainedLoad& before, const ExplainedLoad& after, Differences& found) {
  const auto word = [](const ScenarioVerdict& verdict) {
    return std::string(kLikenessNames[static_cast<size_t>(verdict.likeness)]);
  };
  for (size_t each = 0; each < kScenarioLabels.size(); ++each)
    note_difference(found, kScenarioLabels[each], word(before.scenarios[each]), word(after.scenarios[each]));
}

Differences differences_of(const LoadPair& load) {
  Differences found;
  note_difference(found, "writes", how_it_writes(load.before), how_it_writes(load.after));
  if (load.after == nullptr) return found;
  std::set<const ExplainedRead*> paired;
  for (const auto& [before, after] : load.reads) {
    paired.insert(after);
    note_difference(found, after->role == Role::kTarget ? "its own table" : last_part(after->table),
                    what_it_reads(*before), what_it_reads(*after));
  }
  for (const auto& [key, read] : load.after->reads) {
    if (!paired.contains(read) && read->verdict != Verdict::kNotRead && read->facts->partitions() != nullptr)
      note_difference(found, read->role == Role::kTarget ? "its own table" : key.second, {},
                      what_it_reads(*read));
  }
  if (load.before == nullptr || load.before->load == nullptr || load.after->load == nullptr ||
      load.after->is_rebuild)
    return found;
  compare_verdicts(*load.before->load, *load.after->load, found);
  if (load.before->load->logic != load.after->load->logic)
    note_difference(found, "query", {}, "changed, and stored rows keep the old logic");
  return found;
}

// With no sizes, each day of each table is taken to hold as much as any other.
std::optional<double> growth_of_windows(const LoadPair& load) {
  Micros was = 0;
  Micros is = 0;
  for (const auto& [before, after] : load.reads) {
    if (before->is_slight || before->verdict == Verdict::kNotRead) continue;
    if (before->verdict != Verdict::kPruned || after->verdict != Verdict::kPruned || !before->reach ||
        !after->reach)
      return std::nullopt;
    was += *before->reach;
    is += *after->reach;
  }
  return was > 0 ? std::optional(static_cast<double>(is) / static_cast<double>(was)) : std::nullopt;
}

std::string words_for(const Suppression& suppression) {
  return formatted("suppresses {}{}",
                   suppression.rules.empty() ? "every rule" : joined(suppression.rules, ", "),
                   suppression.whole_file ? " in the whole file" : "");
}

std::vector<Suppression> comments_of(const SourcePtr& file) {
  return file && may_hold_suppressions(*file) ? suppressions_in(file->text(), SourceMap(file))
                                              : std::vector<Suppression>();
}

}  // namespace

std::optional<std::pair<double, double>> dollars_of(const LoadPair& load, const MeasuredLoads* history) {
  const std::optional<Bill> was = load.before != nullptr ? estimated_bill_of(*load.before) : Bill();
  const std::optional<Bill> is = load.after != nullptr ? estimated_bill_of(*load.after) : Bill();
  const std::optional<Bill> billed = load.before != nullptr ? bill_of(*load.before, history) : std::nullopt;
  if (billed && load.after == nullptr) return std::pair(billed->likely, 0.0);
  if (!was || !is) {
    const std::optional<double> factor = billed ? growth_of_windows(load) : std::nullopt;
    return factor ? std::optional(std::pair(billed->likely, billed->likely * *factor)) : std::nullopt;
  }
  // The history is that of the base, so the estimates give only the factor.
  if (billed && billed->is_measured && was->likely > 0 && !was->is_partial)
    return std::pair(billed->likely, billed->likely * is->likely / was->likely);
  return std::pair(was->likely, is->likely);
}

std::vector<LoadChange> changes_in(const std::vector<LoadPair>& loads, const MeasuredLoads* history) {
  constexpr double kCent = 0.01;
  std::vector<LoadChange> changes;
  for (const LoadPair& load : loads) {
    LoadChange change{(load.after != nullptr ? load.after : load.before)->name, differences_of(load)};
    if (const auto dollars = dollars_of(load, history))
      std::tie(change.dollars_before, change.dollars_after) = *dollars;
    if (!change.differences.empty() || std::abs(change.added_dollars()) >= kCent)
      changes.push_back(std::move(change));
  }
  std::ranges::stable_sort(changes, std::greater(),
                           [](const LoadChange& each) { return std::abs(each.added_dollars()); });
  return changes;
}

std::vector<Loosening> new_excuses(const std::vector<LoadPair>& loads) {
  std::map<std::string, Loosening> by_table;
  for (const LoadPair& load : loads) {
    for (const auto& [before, after] : load.reads) {
      if (after->facts->full_scan && !before->facts->full_scan)
        by_table.try_emplace(after->table, Loosening{load.after->first->scope.file->path(),
                                                     formatted("reads `{}`, which now has full_scan",
                                                               last_part(after->table))});
    }
  }
  std::vector<Loosening> found;
  found.reserve(by_table.size());
  for (auto& [table, each] : by_table) found.push_back(std::move(each));
  return found;
}

std::vector<Loosening> new_suppressions(const Results& before, const ChangedFiles& files,
                                        const Renames& renames, const Results& now) {
  std::vector<Loosening> found;
  std::multiset<std::pair<std::string, std::string>> old;
  const auto note_if_new = [&](const Suppression& each, const std::string& owner) {
    if (old.extract({owner, words_for(each)})) return;
    const SourceFile& file = *each.where.file;
    found.push_back(
        {formatted("{}:{}", file.path(), file.position(each.where.span.begin).line), words_for(each)});
  };
  for (const ChangedFile& file : files.present()) {
    for (const Suppression& each : comments_of(file.before)) old.emplace(file.after->path(), words_for(each));
    for (const Suppression& each : comments_of(file.after)) note_if_new(each, file.after->path());
  }
  for (const Suppression& each : before.stated_suppressions)
    old.emplace(renames.now(each.model), words_for(each));
  for (const Suppression& each : now.stated_suppressions) note_if_new(each, each.model);
  // A setting of a folder is met once for each of its models.
  const auto as_pair = [](const Loosening& each) { return std::tie(each.place, each.words); };
  std::ranges::stable_sort(found, {}, as_pair);
  found.erase(std::ranges::unique(found, {}, as_pair).begin(), found.end());
  return found;
}

}  // namespace prunelint
