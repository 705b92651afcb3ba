#include "check/comparison.h"

#include <algorithm>
#include <set>

#include "catalog/table_name.h"
#include "check/baseline.h"
#include "check/regressions.h"
#include "rules/table.h"
#include "text/files.h"

namespace prunelint {
namespace {

// The names that models and tables have now, by the names that they had. A table goes by its last part.
class Renames {
 public:
  void add(const LoadSummary& before, const LoadSummary& after) {
    if (!before.first->model.empty()) names_[before.first->model] = after.first->model;
    if (before.target != nullptr && after.target != nullptr)
      names_.emplace(last_part(before.target->table), last_part(after.target->table));
  }
  std::string now(std::string_view before) const {
    const auto found = names_.find(before);
    return std::string(found != names_.end() ? found->second : before);
  }

 private:
  std::map<std::string, std::string, std::less<>> names_;
};

std::vector<LoadPair> paired(const LoadSummaries& before, const LoadSummaries& now, const ChangedFiles& files,
                             Renames& renames) {
  std::map<LoadSummaries::key_type, LoadPair> pairs;
  for (const auto& [key, load] : now) pairs[key].after = &load;
  std::vector<std::pair<std::string, const LoadSummary*>> left;
  for (const auto& [key, load] : before) {
    const auto same = pairs.find({files.path_now(key.first), key.second});
    if (same != pairs.end() && same->second.before == nullptr) {
      same->second.before = &load;
    } else if (!key.second.empty()) {
      left.emplace_back(files.path_now(key.first), &load);
    }
  }
  // A load keeps its name in another file, or has another name in its file.
  for (const auto& [path, load] : left) {
    const auto match = std::ranges::find_if(pairs, [&path = path, load = load](const auto& each) {
      return each.second.before == nullptr && !each.first.second.empty() &&
             (each.first.first == path || each.second.after->name == load->name);
    });
    if (match != pairs.end()) match->second.before = load;
  }
  for (const auto& [key, pair] : pairs) {
    if (pair.before != nullptr) renames.add(*pair.before, *pair.after);
  }
  std::vector<LoadPair> loads;
  for (auto& [key, pair] : pairs) {
    for (const auto& [table, read] : (pair.before != nullptr ? pair.before : pair.after)->reads) {
      auto same = pair.after->reads.find(table);
      if (same == pair.after->reads.end())
        same = pair.after->reads.find({table.first, renames.now(table.second)});
      if (pair.before != nullptr && same != pair.after->reads.end())
        pair.reads.emplace_back(read, same->second);
    }
    loads.push_back(std::move(pair));
  }
  return loads;
}

// Each round asks for less than the one before, so that a finding is first given to its closest match.
enum class Closeness : uint8_t { kSame, kReworded, kMovedOut, kOtherTable, kSameScan };

FindingKey key_at(const Finding& finding, FindingKey key, Closeness closeness) {
  key.is_note = false;
  if (closeness == Closeness::kMovedOut) {
    key.path.clear();
  } else if (closeness != Closeness::kSame) {
    key.code.clear();
  }
  if (closeness == Closeness::kOtherTable) key.table = finding.role == Role::kSource ? "source" : "";
  // A scan that was there is not new because another rule now names its cause.
  if (closeness == Closeness::kSameScan && finding.role && rules::named(finding.rule)->group == "cost" &&
      finding.rule != "watermark-scan")
    key.rule = name_of(*finding.role);
  return key;
}

void drop_known_findings(const Results& before, const ChangedFiles& files, const Renames& renames,
                         Results& now) {
  using Keyed = std::pair<const Finding*, FindingKey>;
  const auto keyed = [](const Finding& finding) {
    FindingKey key = key_of(finding, {});
    key.path = absolute_path(finding.scope.file->path());
    key.table = last_part(key.table);
    return Keyed(&finding, std::move(key));
  };
  std::vector<Keyed> old;
  for (const Finding& finding : before.findings) {
    FindingKey& key = old.emplace_back(keyed(finding)).second;
    std::tie(key.path, key.model, key.table) =
        std::tuple(files.path_now(key.path), renames.now(key.model), renames.now(key.table));
  }
  std::vector<Keyed> fresh(now.findings.size());
  std::ranges::transform(now.findings, fresh.begin(), keyed);
  std::ranges::stable_sort(fresh, std::greater(), [](const Keyed& each) { return each.first->severity; });
  std::set<const Finding*> matched;
  for (const Closeness closeness : {Closeness::kSame, Closeness::kReworded, Closeness::kMovedOut,
                                    Closeness::kSameScan, Closeness::kOtherTable}) {
    std::map<FindingKey, std::multimap<Severity, const Finding*>> waiting;
    for (const auto& [finding, key] : old) {
      if (!matched.contains(finding))
        waiting[key_at(*finding, key, closeness)].emplace(finding->severity, finding);
    }
    for (const auto& [finding, key] : fresh) {
      if (matched.contains(finding)) continue;
      auto& candidates = waiting[key_at(*finding, key, closeness)];
      const auto as_severe = candidates.lower_bound(finding->severity);
      if (as_severe == candidates.end()) continue;
      matched.insert({finding, as_severe->second});
      candidates.erase(as_severe);
    }
  }
  now.mended_since_base =
      static_cast<size_t>(std::ranges::count_if(before.findings, [&matched](const Finding& each) {
        return each.severity > Severity::kNote && !matched.contains(&each);
      }));
  now.known_at_base = matched.size() / 2;
  std::vector<Finding> kept;
  for (Finding& finding : now.findings) {
    if (!matched.contains(&finding)) kept.push_back(std::move(finding));
  }
  now.findings = std::move(kept);
}

}  // namespace

void compare(const Results& before, const std::vector<ChangedFile>& changed, const Policy& policy,
             Results& now) {
  const ChangedFiles files(changed);
  const LoadSummaries loads_before = summarise_loads(before);
  const LoadSummaries loads_now = summarise_loads(now);
  Renames renames;
  const std::vector<LoadPair> loads = paired(loads_before, loads_now, files, renames);
  drop_known_findings(before, files, renames, now);
  now.load_changes = changes_in(loads);
  const std::vector<rules::Regression> regressions = regressions_in(loads, files, now);
  if (regressions.empty()) return;
  Results worse{.scopes = now.scopes, .stated_suppressions = now.stated_suppressions};
  policy.run_rules(rules::ProjectCheck{{}, {}, worse.findings, regressions}, worse.findings);
  for (Finding& finding : policy.applied(std::move(worse)).findings) {
    if (finding.rule == rules::kCostRegression) now.findings.push_back(std::move(finding));
  }
  now.sort();
}

}  // namespace prunelint
