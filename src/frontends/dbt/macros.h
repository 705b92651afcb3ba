// A package's macros. A file is parsed when one of its macros is first called.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontends/jinja/stencil.h"
#include "frontends/jinja/template.h"
#include "frontends/lazy.h"
#include "frontends/project_files.h"

namespace prunelint::dbt {

class Macros {
 public:
  // A broken file is an error only if `is_own` says that it belongs to the project itself.
  Macros(const ProjectFiles* reader, bool is_own) : reader_(reader), is_own_(is_own) {}

  void add(SourcePtr file);

  const jinja::Node* find(std::string_view name) const;
  bool defines_materialization(std::string_view name) const;
  // Returns the name of a macro with this ending, or an empty view if there is none.
  std::string_view name_ending(std::string_view ending) const;
  // Returns a file's macros and materializations, or every file's for an empty path, and reports faults.
  std::vector<const jinja::Node*> definitions(std::string_view path) const;

  // They serve the templates of this package.
  jinja::Stencils stencils;

 private:
  struct File {
    SourcePtr source;
    Lazy<jinja::Body> body;
    Lazy<std::unordered_map<std::string_view, const jinja::Node*>> macros;
  };

  const jinja::Body& parsed(const File& file) const;
  std::string_view first_name_ending(std::string_view ending) const;

  const ProjectFiles* reader_;
  bool is_own_;
  std::deque<File> files_;
  std::unordered_map<std::string_view, std::vector<const File*>> by_name_;
  std::unordered_map<std::string_view, std::vector<const File*>> by_path_;
  LazyMap<std::string, std::string_view> by_ending_;
  std::vector<const File*> with_materializations_;
};

// These hold the macros of dbt itself and of dbt_utils that affect the shape of a model's SQL.
const Macros& builtin_macros();
const Macros& stand_in_utils();

}  // namespace prunelint::dbt
