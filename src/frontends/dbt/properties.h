// A package's property files. Each is parsed when a name that it mentions is first looked up.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontends/dbt/shelf.h"
#include "frontends/lazy.h"

namespace prunelint::dbt {

class Properties {
 public:
  struct Entry {
    SourcePtr file;
    const DataNode* node = nullptr;
    const DataNode* parent = nullptr;  // the source of a table
  };

  explicit Properties(const Shelf& shelf) : shelf_(shelf) {}

  void add(SourcePtr file);

  // In `models`, `snapshots` or `seeds`.
  Entry find(std::string_view section, std::string_view name) const;
  // The tables of that name, in any source.
  std::vector<Entry> source_tables(std::string_view name) const;
  // Whether a file that mentions the name is broken, and may hold predicates or a layout for it.
  bool is_in_doubt(std::string_view name) const;
  // Null if it is none of these files.
  const Document* document(std::string_view path) const;

 private:
  struct File {
    SourcePtr source;
    Lazy<std::shared_ptr<const Document>> document;
  };

  const Document& parsed(const File& file) const;
  std::vector<const Document*> mentioning(std::string_view name) const;

  const Shelf& shelf_;
  std::deque<File> files_;
  std::unordered_map<std::string_view, std::vector<const File*>> by_name_;
};

// Whether a broken YAML file could have said something that changes a verdict.
bool may_hide_config(const Document& document);

}  // namespace prunelint::dbt
