#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/table.h"

namespace prunelint {

// A set of table declarations, none of which overrides another.
class Declarations {
 public:
  // If two declarations give one name different layouts, neither layout is trusted.
  void add(TablePtr table);
  void add_pattern(TablePtr table) { patterns_.push_back(std::move(table)); }

  bool empty() const { return by_name_.empty() && patterns_.empty() && alterations_.empty(); }

  // The table of that name, or the only one whose name is a longer or shorter form of it.
  TablePtr find(std::string_view key) const;
  // Returns the declared names that are `key` with more leading parts.
  std::vector<std::string> longer_names(std::string_view key) const;
  // Returns the declarations whose pattern matches, the longest pattern first.
  std::vector<TablePtr> matching(std::string_view key) const;
  // Returns what each ALTER TABLE of that table changes.
  std::vector<TablePtr> alterations_of(std::string_view key) const;

 private:
  struct TextHash {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
    size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
  };
  template <typename Value>
  using Index = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

  Index<TablePtr> by_name_;
  Index<std::vector<std::string>> by_ending_;
  std::vector<TablePtr> patterns_;
  Index<std::vector<TablePtr>> alterations_;  // By the last part of the name.
};

// Looks up a table that a framework's project defines, working it out on demand.
using TableFinder = std::function<TablePtr(std::string_view key)>;

// Merges declarations field by field, with stronger sources overriding weaker ones.
struct Catalog {
  // These come from configuration and catalog files, the strongest first.
  std::vector<const Declarations*> stated;
  // These come from DDL in the checked files. Only the first that knows a table counts.
  std::vector<const Declarations*> ddl;
  // A framework's tables are weaker than `stated` and stronger than `ddl`.
  TableFinder defined;

  // Never returns null. `created` is the table as the checked script has defined it so far, if it has.
  TablePtr find(std::string_view key, const TablePtr& created = nullptr) const;
};

}  // namespace prunelint
