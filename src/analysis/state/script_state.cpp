#include "analysis/state/script_state.h"

#include <utility>

#include "catalog/table_name.h"

namespace prunelint {
namespace {

// This caps how many tables with the same last name part are searched for another spelling.
constexpr size_t kMaxNamesakes = 16;

std::string session_key(std::string_view name) {
  constexpr std::string_view kSession = "_SESSION.";
  return table_key(same_name(name.substr(0, kSession.size()), kSession) ? name.substr(kSession.size())
                                                                        : name);
}

}  // namespace

KnownTable& ScriptState::table(std::string_view name) {
  const auto [entry, is_new] = by_key_.try_emplace(session_key(name), nullptr);
  if (!is_new) return *entry->second;
  const std::string& key = entry->first;
  // `ds.t` and `p.ds.t` in one script are one table, unless a third name fits as well.
  std::vector<KnownTable*>& namesakes = by_last_part_[std::string(last_part(key))];
  size_t fits = 0;
  for (KnownTable* other : namesakes) {
    if (!same_table(key, other->key)) continue;
    entry->second = other;
    ++fits;
  }
  TablePtr facts = catalog_.find(key);
  const bool declared_apart = fits == 1 && !entry->second->created &&
                              facts->name != entry->second->facts->name && facts->layout_known();
  if (fits == 1 && !declared_apart) {
    if (key.size() > entry->second->key.size()) entry->second->key = key;
    return *entry->second;
  }
  entry->second = &tables_.emplace_back(KnownTable{key, std::move(facts)});
  entry->second->staging = entry->second->is_framework_batch();
  if (namesakes.size() < kMaxNamesakes) namesakes.push_back(entry->second);
  return *entry->second;
}

KnownTable& ScriptState::create(TablePtr created, bool temporary) {
  const std::string key = session_key(created->name);
  temporary = temporary || key != created->name;
  if (temporary) by_key_[key] = &tables_.emplace_back(KnownTable{key});
  KnownTable& known = table(key);
  // What the configuration says of a permanent table does not apply to a temporary one of the same name.
  known.facts = temporary && created->like.empty() ? created : catalog_.find(key, created);
  known.created = std::move(created);
  known.temporary = known.staging = temporary;
  known.rows.reset();
  known.birth = temporary ? statement_number : 0;
  return known;
}

void ScriptState::drop(std::string_view name) {
  KnownTable& known = table(name);
  known.rows.reset();
  known.staging = false;
  if (known.temporary) by_key_.erase(known.key);
}

const StagedRows* ScriptState::rows_of(const KnownTable& known) const {
  return known.rows && known.rows->era == era_ ? &*known.rows : nullptr;
}

void ScriptState::stage(KnownTable& known, StagedRows rows) const {
  rows.era = era_;
  known.rows = std::move(rows);
}

}  // namespace prunelint
