#include "check/load_pairs.h"

#include <set>

#include "catalog/table_name.h"

namespace prunelint {
namespace {

void pair_reads(LoadPair& pair, const Renames& renames) {
  for (const auto& [table, read] : pair.before->reads) {
    auto same = pair.after->reads.find(table);
    if (same == pair.after->reads.end())
      same = pair.after->reads.find({table.first, renames.now(table.second)});
    if (same != pair.after->reads.end()) pair.reads.emplace_back(read, same->second);
  }
}

// In one file, a load that goes and one that comes are the same only if they read a table in common.
bool shares_a_source(const LoadSummary& before, const LoadSummary& after) {
  bool has_sources = false;
  for (const auto& [key, read] : before.reads) {
    if (key.first == Role::kSource && after.reads.contains(key)) return true;
    has_sources = has_sources || key.first == Role::kSource;
  }
  return !has_sources || !before.first->model.empty();
}

// A model that is renamed and keeps its alias goes on with the table that is stored.
std::set<const LoadSummary*> pair_by_stored_table(const LoadSummaries& before,
                                                  std::map<LoadSummaries::key_type, LoadPair>& pairs) {
  const auto table_of = [](const LoadSummary& load) {
    return load.load != nullptr && load.load->is_models_own ? std::string_view(load.load->table) : "";
  };
  std::multimap<std::string_view, LoadPair*> by_table;
  for (auto& [key, pair] : pairs) by_table.emplace(table_of(*pair.after), &pair);
  by_table.erase("");
  std::set<const LoadSummary*> paired;
  for (const auto& [key, load] : before) {
    const auto same = by_table.find(table_of(load));
    if (same == by_table.end() || by_table.count(same->first) > 1 || same->second->before != nullptr)
      continue;
    same->second->before = &load;
    paired.insert(&load);
  }
  return paired;
}

}  // namespace

void Renames::add(const LoadSummary& before, const LoadSummary& after) {
  if (!before.first->model.empty()) names_[before.first->model] = after.first->model;
  if (before.target == nullptr || after.target == nullptr) return;
  names_.emplace(last_part(before.target->table), last_part(after.target->table));
  tables_.emplace(before.target->table, last_part(after.target->table));
}

std::string Renames::table_now(std::string_view before) const {
  const auto found = tables_.find(before);
  return found != tables_.end() ? found->second : now(last_part(before));
}

std::string Renames::now(std::string_view before) const {
  const auto found = names_.find(before);
  return std::string(found != names_.end() ? found->second : before);
}

std::vector<LoadPair> pair_loads(const LoadSummaries& before, const LoadSummaries& now,
                                 const ChangedFiles& files, Renames& renames) {
  std::map<LoadSummaries::key_type, LoadPair> pairs;
  for (const auto& [key, load] : now) pairs[key].after = &load;
  const std::set<const LoadSummary*> paired = pair_by_stored_table(before, pairs);
  std::vector<std::pair<std::string, const LoadSummary*>> left;
  for (const auto& [key, load] : before) {
    if (paired.contains(&load)) continue;
    const auto same = pairs.find({files.path_now(key.first), key.second});
    if (same != pairs.end() && same->second.before == nullptr) {
      same->second.before = &load;
    } else if (!key.second.empty()) {
      left.emplace_back(files.path_now(key.first), &load);
    }
  }
  // A load keeps its name in another file, or has another name in its file.
  std::multimap<std::string_view, LoadPair*> new_by_name;
  std::multimap<std::string_view, LoadPair*> new_by_path;
  for (auto& [key, pair] : pairs) {
    if (pair.before != nullptr || key.second.empty()) continue;
    new_by_name.emplace(pair.after->name, &pair);
    new_by_path.emplace(key.first, &pair);
  }
  const auto take = [](std::multimap<std::string_view, LoadPair*>& waiting, std::string_view key,
                       const LoadSummary* load, bool is_renamed) {
    while (auto found = waiting.extract(key)) {
      LoadPair& pair = *found.mapped();
      if (pair.before != nullptr) continue;
      if (is_renamed && !shares_a_source(*load, *pair.after)) return false;
      pair.before = load;
      return true;
    }
    return false;
  };
  std::erase_if(left,
                [&](const auto& each) { return take(new_by_name, each.second->name, each.second, false); });
  std::erase_if(left, [&](const auto& each) { return take(new_by_path, each.first, each.second, true); });
  for (const auto& [key, pair] : pairs) {
    if (pair.before != nullptr) renames.add(*pair.before, *pair.after);
  }
  std::vector<LoadPair> loads;
  for (auto& [key, pair] : pairs) {
    if (pair.before != nullptr) pair_reads(pair, renames);
    loads.push_back(std::move(pair));
  }
  for (const auto& [path, load] : left) loads.push_back({load});
  return loads;
}

}  // namespace prunelint
