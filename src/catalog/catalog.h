#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "catalog/table.h"

namespace prunelint {

// Tables from sources of equal strength.
class Declarations {
 public:
  // Two that give one name different layouts cancel out: neither is proof.
  void add(TablePtr table);
  void add_pattern(TablePtr table) { patterns_.push_back(std::move(table)); }

  bool empty() const { return by_name_.empty() && patterns_.empty(); }

  // The table of that name, or the only one whose name is a longer or shorter form of it.
  TablePtr find(std::string_view key) const;
  // The names that are longer forms of it.
  std::vector<std::string> longer_names(std::string_view key) const;
  // The patterns that match, the longest first.
  std::vector<TablePtr> matching(std::string_view key) const;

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
};

// The tables that a framework's project defines, worked out when they are asked for.
using TableFinder = std::function<TablePtr(std::string_view key)>;

// Declarations laid over each other field by field.
struct Catalog {
  // Configuration and catalog files, the strongest first.
  std::vector<const Declarations*> stated;
  // DDL in the checked files, of which the first that knows the table counts.
  std::vector<const Declarations*> ddl;
  // Between the two in strength.
  TableFinder defined;

  // Never null. `created` is what the script being checked has made of the table so far, if anything.
  TablePtr find(std::string_view key, const TablePtr& created = nullptr) const;
};

}  // namespace prunelint
