#include "check/regressions.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "check/bills.h"
#include "check/load_changes.h"
#include "text/ascii.h"
#include "text/files.h"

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

std::optional<Regression::Kind> growth_of(const ExplainedRead& before, const ExplainedRead& after) {
  using enum Regression::Kind;
  constexpr Micros kMonth = 31 * kDay;
  constexpr int kTimes = 10;
  if (after.is_excused) return std::nullopt;
  if (has_worse_verdict(before, after))
    return has_other_partitions(*before.facts, *after.facts) ? kLayout : kVerdict;
  if (before.verdict == Verdict::kPruned && after.verdict == Verdict::kUnknown) return kUnknown;
  // `day <= yesterday` prunes too.
  if (before.verdict == Verdict::kPruned && after.verdict == Verdict::kPruned && before.has_start &&
      !after.has_start && !after.window.empty())
    return kNoStart;
  const bool has_grown = before.reach && after.reach && after.verdict <= Verdict::kUnknown &&
                         *after.reach / kTimes >= *before.reach && *after.reach - *before.reach > kMonth;
  return has_grown ? std::optional(kWindow) : std::nullopt;
}

// One read of unknown size leaves the whole regression without a price.
void add_price(const ExplainedRead& before, const ExplainedRead& after, bool is_first,
               Regression& regression) {
  const std::optional<Bill> was = before.cost ? bill_of(*before.cost) : Bill();
  const std::optional<Bill> is = after.cost ? bill_of(*after.cost) : std::nullopt;
  if (!was || !is || (!is_first && !regression.dollars)) {
    regression.dollars.reset();
    return;
  }
  regression.dollars = regression.dollars.value_or(0) + is->likely - was->likely;
  regression.most_dollars += std::max(is->high - was->likely, 0.0);
}

// `day IN (SELECT day FROM source ...)` gives the target a window, yet a rebuild reads no more than that did.
bool read_only_a_part(const LoadSummary& load) {
  bool has_window = false;
  bool scans = false;
  for (const auto& [key, read] : load.reads) {
    if (read->role == Role::kSource && !read->window.empty()) return true;
    has_window = has_window || !read->window.empty();
    scans = scans || (read->role == Role::kSource && read->verdict == Verdict::kFull &&
                      key.second != last_part(load.target->table));
  }
  return has_window && !scans;
}

class RegressionSearch {
 public:
  RegressionSearch(const std::vector<LoadPair>& loads, const ChangedFiles& files, const Results& now)
      : files_(files) {
    std::set<std::string> loading_paths;
    for (const LoadPair& load : loads) {
      if (load.before != nullptr && !load.before->reads.empty())
        loading_paths.insert(absolute_path(load.before->first->scope.file->path()));
    }
    shared_change_ = files.only_change_beside(loading_paths);
    for (const ExplainedStatement& each : now.explained)
      by_end_.try_emplace({absolute_path(each.scope.file->path()), each.scope.span.end}, &each);
  }

  void look_at(const LoadPair& load) {
    const bool is_now_rebuilt = load.before->target != nullptr && !load.before->is_rebuild &&
                                load.after->is_rebuild && !load.after->target->is_excused &&
                                read_only_a_part(*load.before);
    // A view or a table that has become incremental reads no more than it made others read.
    if ((load.before->is_rebuild || load.before->target == nullptr) && !load.before->first->model.empty() &&
        load.after->load != nullptr && load.after->load->is_models_own && !load.after->is_rebuild)
      return;
    // A load has one finding, however many of its reads follow from the change.
    std::optional<size_t> own;
    if (is_now_rebuilt)
      own = add(Regression::Kind::kRebuild, load, load.before->first->location, load.after->target->table);
    // The sources come first, since the window of a target follows from theirs.
    for (size_t left = load.reads.size(); left > 0; --left) {
      const auto& [before, after] = load.reads[left - 1];
      const std::optional<Regression::Kind> kind = growth_of(*before, *after);
      if (!kind) continue;
      if (kind != Regression::Kind::kLayout && !own) {
        own = add(*kind, load, before->test.file ? before->test : load.before->first->location, after->table);
        found[*own].reach_before = before->reach.value_or(0);
        found[*own].reach_after = after->reach.value_or(0);
        found[*own].role = after->role;
      }
      const size_t index =
          kind == Regression::Kind::kLayout ? layout_regression(load, *before, *after) : *own;
      // A target of unknown size gets the rows of its sources, so their price stands for both.
      const bool follows_sources = kind == Regression::Kind::kWindow && after->role == Role::kTarget &&
                                   !after->cost && priced_.contains(index);
      if (!follows_sources) add_price(*before, *after, priced_.insert(index).second, found[index]);
      explained_.insert(&load);
    }
    if (is_now_rebuilt) explained_.insert(&load);
  }

  // A load that has become `EXECUTE IMMEDIATE` over a text that is built is not gone: it can no longer be
  // read.
  void look_at_lost(const LoadSummary& load, const Results& before, const Results& now) {
    const std::string& path = load.first->scope.file->path();
    const auto is_unread = [&path](const ExplainedStatement& each) {
      return !each.problem.empty() && each.scope.file->path() == path;
    };
    const auto pruned = std::ranges::find(load.reads, Verdict::kPruned,
                                          [](const auto& read) { return read.second->verdict; });
    if (pruned == load.reads.end() ||
        std::ranges::count_if(now.explained, is_unread) <= std::ranges::count_if(before.explained, is_unread))
      return;
    const ExplainedStatement& unread = *std::ranges::find_if(now.explained, is_unread);
    const auto is_its_error = [&path](const Finding& each) {
      return each.severity == Severity::kError && each.scope.file->path() == path;
    };
    if (std::ranges::none_of(now.findings, is_its_error))
      found.push_back({Regression::Kind::kUnknown, unread.location, unread.scope, unread.model, load.name,
                       pruned->second->table});
  }

  // What is known to cost little passes, unless the change as a whole costs too much.
  void hold_to_dollars(const std::vector<LoadPair>& loads, const Policy& policy, double added) {
    const double allowed = policy.config.max_cost_increase;
    double most = 0;
    for (const Regression& each : found) most += each.dollars ? each.most_dollars : 0;
    if (most <= allowed && added <= allowed)
      std::erase_if(found, [](const Regression& each) { return each.dollars.has_value(); });
    if (added <= allowed) return;
    std::multimap<double, const LoadPair*, std::greater<>> others;
    double rest = 0;
    for (const LoadPair& load : loads) {
      const auto dollars =
          explained_.contains(&load) ? std::nullopt : dollars_of(load, policy.selection.history.get());
      if (!dollars || dollars->second <= dollars->first) continue;
      others.emplace(dollars->second - dollars->first, &load);
      rest += dollars->second - dollars->first;
    }
    // Each that is too dear by itself has a finding, and the others share one.
    size_t left = others.size();
    for (const auto& [dollars, load] : others) {
      if (rest <= allowed && !found.empty()) return;
      Regression& regression =
          found[add(Regression::Kind::kDollars, *load, cause_of_price(*load), load->after->name)];
      regression.dollars = dollars > allowed ? dollars : rest;
      regression.other_loads = dollars > allowed ? 0 : left - 1;
      rest -= *regression.dollars;
      --left;
    }
  }

  std::vector<Regression> found;

 private:
  static Location cause_of_price(const LoadPair& load) {
    for (const auto& [before, after] : load.reads) {
      if (before->test.file && before->window != after->window) return before->test;
    }
    return load.before != nullptr ? load.before->first->location : Location();
  }

  size_t add(Regression::Kind kind, const LoadPair& load, const Location& cause, const std::string& table) {
    const ExplainedStatement& statement = *load.after->first;
    Location line = cause.file ? files_.changed_near(cause) : statement.location;
    if (!line.file) line = shared_change_.file ? shared_change_ : statement.location;
    Regression& result =
        found.emplace_back(Regression{kind, line, statement.scope, statement.model, load.after->name, table});
    // A suppression stands beside the line that changed, which may be in the statement that makes the table.
    const std::string path = absolute_path(line.file->path());
    const auto other = by_end_.lower_bound({path, line.span.begin});
    if (other != by_end_.end() && other->first.first == path &&
        other->second->scope.span.begin <= line.span.end)
      std::tie(result.place.file, result.scope, result.model) =
          std::tie(other->second->scope.file, other->second->scope, other->second->model);
    return found.size() - 1;
  }

  // All readers of a table share one finding.
  size_t layout_regression(const LoadPair& load, const ExplainedRead& before, const ExplainedRead& after) {
    const auto [entry, is_new] = layouts_.try_emplace(after.facts->name, found.size());
    if (is_new) {
      const Partitioning& partitions = *before.facts->partitions();
      add(Regression::Kind::kLayout, load,
          partitions.declared.file ? partitions.declared : load.before->first->location, after.table);
      found.back().column = partitions.column;
    }
    found[entry->second].readers.push_back(load.after->name);
    return entry->second;
  }

  const ChangedFiles& files_;
  Location shared_change_;
  std::map<std::pair<std::string, uint32_t>, const ExplainedStatement*> by_end_;
  std::map<std::string, size_t> layouts_;
  std::set<size_t> priced_;
  std::set<const LoadPair*> explained_;
};

}  // namespace

std::vector<Regression> regressions_in(const std::vector<LoadPair>& loads, const ChangedFiles& files,
                                       const Policy& policy, const Results& before, const Results& now) {
  RegressionSearch search(loads, files, now);
  for (const LoadPair& load : loads) {
    if (load.before != nullptr && load.after != nullptr) search.look_at(load);
    if (load.after == nullptr && now.not_analyzed > before.not_analyzed)
      search.look_at_lost(*load.before, before, now);
  }
  search.hold_to_dollars(loads, policy, now.added_dollars().value_or(0));
  return std::move(search.found);
}

}  // namespace prunelint
