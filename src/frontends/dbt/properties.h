// A package's property files. Each is parsed on demand, and a large one only an entry at a time.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontends/lazy.h"
#include "frontends/project_files.h"

namespace prunelint::dbt {

class Properties {
 public:
  struct Entry {
    SourcePtr file;
    const DataNode* node = nullptr;
    const DataNode* parent = nullptr;  // For a source's table, this is the source.
  };

  explicit Properties(const ProjectFiles& reader) : reader_(reader) {}

  void add(SourcePtr file);

  // `section` is `models`, `snapshots` or `seeds`.
  Entry find(std::string_view section, std::string_view name) const;
  // The model that has a version `defined_in` the file of this name.
  Entry defining(std::string_view file) const;
  // The tables of that name, in any source.
  std::vector<Entry> source_tables(std::string_view name) const;
  // Whether a file that mentions the name is broken, and may hold predicates or a layout for it.
  bool is_in_doubt(std::string_view section, std::string_view name) const;
  // Returns null if the path is not one of the package's property files.
  const Document* document(std::string_view path) const;

 private:
  struct File {
    SourcePtr source;
    Lazy<std::shared_ptr<const Document>> document;
  };

  // One entry of a file, or the whole file if `section` is empty.
  struct Part {
    explicit Part(const File* of, std::string_view in = {}, std::string_view lines = {})
        : file(of), section(in), text(lines) {}

    const File* file;
    std::string_view section;
    std::string_view text;
    Lazy<std::shared_ptr<const Document>> document;
  };

  struct List {
    const Document* document;
    const DataNode* list;
  };

  void index_values(const Part& part, std::string_view text, std::string_view key);
  const Document& parsed(const File& file) const;
  std::vector<List> mentioning(std::string_view section, std::string_view name) const;

  const ProjectFiles& reader_;
  std::deque<File> files_;
  std::deque<Part> parts_;
  std::unordered_map<std::string_view, std::vector<const Part*>> by_name_;
  std::unordered_map<std::string_view, const File*> by_path_;
  LazyMap<const DataNode*, bool> has_templated_name_;
};

// Returns null for an entry without versions.
const DataNode* latest_version(const DataNode& entry);

// Whether a broken YAML file could have said something that changes a verdict.
bool may_hide_config(const Document& document);

}  // namespace prunelint::dbt
