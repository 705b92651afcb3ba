#include "check/regressions.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "lint/words.h"
#include "text/ascii.h"
#include "text/files.h"
#include "text/format.h"

namespace prunelint {
namespace {

using rules::Regression;

bool has_other_partitions(const Table& before, const Table& after) {
  const Partitioning* was = before.partitions();
  const Partitioning* is = after.partitions();
  return was != nullptr && after.layout_known() &&
         (is == nullptr || !same_name(is->column, was->column) || is->kind != was->kind);
}

bool has_worse_verdict(const ExplainedRead& before, const ExplainedRead& after) {
  if (after.verdict < Verdict::kRuntime || after.verdict <= before.verdict) return false;
  if (has_other_partitions(*before.facts, *after.facts)) return before.verdict == Verdict::kPruned;
  // Without a layout, a window that is lost is all that shows.
  return !after.facts->is_unpartitioned() &&
         (before.verdict != Verdict::kUnknown || (before.reach && !after.reach));
}

bool has_grown(const ExplainedRead& before, const ExplainedRead& after) {
  constexpr Micros kMonth = 31 * kDay;
  constexpr int kTimes = 10;
  return before.reach && after.reach && after.verdict <= Verdict::kUnknown &&
         *after.reach / kTimes >= *before.reach && *after.reach - *before.reach > kMonth;
}

std::optional<double> monthly_dollars(const ExplainedRead& read) {
  if (read.verdict == Verdict::kNotRead) return 0;
  if (!read.cost || read.cost->pricing.runs_per_month == 0) return std::nullopt;
  return read.cost->pricing.dollars(read.cost->bytes.high) * read.cost->pricing.runs_per_month;
}

double added_dollars(const ExplainedRead& before, const ExplainedRead& after) {
  const std::optional<double> was = monthly_dollars(before);
  const std::optional<double> is = monthly_dollars(after);
  return was && is ? *is - *was : 0;
}

class RegressionSearch {
 public:
  RegressionSearch(const std::vector<LoadPair>& loads, const ChangedFiles& files, const Results& now)
      : files_(files), now_(now) {
    for (const LoadPair& load : loads) {
      if (load.before != nullptr && !load.before->reads.empty())
        loading_paths_.push_back(absolute_path(load.before->first->scope.file->path()));
    }
    std::ranges::sort(loading_paths_);
  }

  void look_at(const LoadPair& load) {
    const bool is_now_rebuilt = load.before->target != nullptr && !load.before->is_rebuild &&
                                load.after->is_rebuild && !load.after->target->is_excused &&
                                std::ranges::any_of(load.before->reads, [](const auto& read) {
                                  return !read.second->window.empty();
                                });
    if (is_now_rebuilt)
      found.push_back(regression(Regression::Kind::kRebuild, load, load.before->first->location,
                                 load.after->target->table));
    // A load has one finding, however many of its reads follow from the change.
    bool has_own = is_now_rebuilt;
    size_t own = found.size() - 1;
    for (size_t left = load.reads.size(); left > 0; --left) {
      // The sources come first, since the window of a target follows from theirs.
      const auto& [before, after] = load.reads[left - 1];
      const bool is_worse = has_worse_verdict(*before, *after);
      if (after->is_excused || (!is_worse && !has_grown(*before, *after))) continue;
      size_t index = has_own ? own : found.size();
      if (is_worse && has_other_partitions(*before->facts, *after->facts)) {
        index = layout_regression(load, *before, *after);
        found[index].readers.push_back(load.after->name);
      } else if (!std::exchange(has_own, true)) {
        own = index;
        found.push_back(regression(is_worse ? Regression::Kind::kVerdict : Regression::Kind::kWindow, load,
                                   before->test.file ? before->test : load.before->first->location,
                                   after->table));
        found[index].reach_before = before->reach.value_or(0);
        found[index].reach_after = after->reach.value_or(0);
        found[index].role = after->role;
      }
      found[index].dollars += added_dollars(*before, *after);
    }
  }

  std::vector<Regression> found;

 private:
  Regression regression(Regression::Kind kind, const LoadPair& load, const Location& cause,
                        const std::string& table) const {
    const ExplainedStatement& statement = *load.after->first;
    const Location line = files_.changed_near(cause, loading_paths_);
    Regression result{
        kind, line.file ? line : statement.location, statement.scope, statement.model, load.after->name,
        table};
    // A suppression stands beside the line that changed, which may be in the statement that makes the table.
    const std::string path = absolute_path(result.place.file->path());
    for (const ExplainedStatement& other : now_.explained) {
      if (other.scope.span.begin > result.place.span.end || other.scope.span.end < result.place.span.begin ||
          absolute_path(other.scope.file->path()) != path)
        continue;
      std::tie(result.place.file, result.scope, result.model) =
          std::tie(other.scope.file, other.scope, other.model);
      break;
    }
    return result;
  }

  // All readers of a table share one finding.
  size_t layout_regression(const LoadPair& load, const ExplainedRead& before, const ExplainedRead& after) {
    const auto [entry, is_new] = layouts_.try_emplace(after.facts->name, found.size());
    if (!is_new) return entry->second;
    const Partitioning& partitions = *before.facts->partitions();
    found.push_back(regression(Regression::Kind::kLayout, load,
                               partitions.declared.file ? partitions.declared : load.before->first->location,
                               after.table));
    found.back().column = partitions.column;
    return entry->second;
  }

  const ChangedFiles& files_;
  const Results& now_;
  std::vector<std::string> loading_paths_;
  std::map<std::string, size_t> layouts_;
};

LoadChange::Side side_of(const ExplainedRead& read) {
  const std::optional<double> dollars = read.cost ? monthly_dollars(read) : std::nullopt;
  return {std::string(name_of(read.verdict)), read.window,
          dollars ? "up to " + describe_dollars(*dollars) : ""};
}

LoadChange::Side side_of(const LoadSummary* load) {
  if (load == nullptr || load->target == nullptr) return {};
  return {load->is_rebuild ? "rebuilt" : "incremental"};
}

}  // namespace

std::vector<Regression> regressions_in(const std::vector<LoadPair>& loads, const ChangedFiles& files,
                                       const Results& now) {
  RegressionSearch search(loads, files, now);
  for (const LoadPair& load : loads) {
    if (load.before != nullptr && load.after != nullptr) search.look_at(load);
  }
  return std::move(search.found);
}

std::vector<LoadChange> changes_in(const std::vector<LoadPair>& loads) {
  std::vector<LoadChange> changes;
  for (const LoadPair& load : loads) {
    const LoadSummary& either = load.after != nullptr ? *load.after : *load.before;
    if (load.after != nullptr && side_of(load.before) != side_of(load.after))
      changes.push_back({either.name, {}, side_of(load.before), side_of(load.after)});
    for (const auto& [before, after] : load.reads) {
      if (side_of(*before) != side_of(*after))
        changes.push_back({either.name, after->table, side_of(*before), side_of(*after)});
    }
    for (const auto& [key, read] : either.reads) {
      if (load.before == nullptr && read->verdict != Verdict::kNotRead &&
          read->facts->partitions() != nullptr)
        changes.push_back({either.name, read->table, {}, side_of(*read)});
    }
  }
  return changes;
}

}  // namespace prunelint
