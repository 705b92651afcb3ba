// Words the remedy for keys that move between partitions.
#include <algorithm>

#include "catalog/table_name.h"
#include "edits/speller.h"
#include "text/format.h"

namespace prunelint {
namespace {

std::string_view words_for(KeyMove move) {
  switch (move) {
    case KeyMove::kUpdated: return "is updated by this load";
    case KeyMove::kFirstSeen: return "is set on insert only, from a value that changes for a key";
    case KeyMove::kPickedByIt: return "depends on which of a key's rows the batch holds";
    case KeyMove::kLoadTime: return "is set anew by each load";
    case KeyMove::kUndated: return "is missing in some source rows";
    case KeyMove::kClosesVersions: return "dates a version of a row, which this statement ends";
    case KeyMove::kMayChange: return "looks as if it can change for a key";
    default: return "is matched across dates";
  }
}

}  // namespace

std::string why_keys_move(KeyMove move, const FixContext& occasion) {
  return formatted("`{}` {}, so a key's stored row may lie in any partition and a bound could {}",
                   occasion.read.column, words_for(move),
                   occasion.statement.inserts ? "insert it again" : "miss it");
}

std::vector<std::string> clustering_with_key(const remedy::ClusterOnKey& cluster, const Table& table) {
  constexpr size_t kMostColumns = 4;
  std::vector<std::string> columns = table.cluster_by.value_or(std::vector<std::string>());
  std::vector<std::string> keys = cluster.keys;
  std::erase_if(keys, [&table](const std::string& key) {
    return !std::ranges::all_of(key, is_word_char) ||
           (table.partitions() != nullptr && same_name(key, table.partitions()->column));
  });
  if (keys.empty()) return {};
  keys.resize(columns.empty() ? std::min(keys.size(), kMostColumns) : 1);
  std::erase_if(columns, [&keys](const std::string& column) { return same_name(column, keys[0]); });
  columns.insert(columns.begin(), keys.begin(), keys.end());
  // Behind a key, the last column would sort nothing anyway.
  columns.resize(std::min(columns.size(), kMostColumns));
  return columns;
}

std::string clustering_command(const std::vector<std::string>& columns, std::string_view table) {
  std::string fields;
  for (const std::string& column : columns) fields += (fields.empty() ? "" : ",") + column;
  std::string name(without_templated_project(table));
  if (name.find_first_of("{$") != std::string::npos) name = formatted("<dataset>.{}", last_part(table));
  if (std::ranges::count(name, '.') == 2 && name.find(':') == std::string::npos) name[name.find('.')] = ':';
  return formatted("bq update --clustering_fields={} {}", fields.empty() ? "<key>" : fields, name);
}

}  // namespace prunelint
