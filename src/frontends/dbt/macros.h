// A package's macros. A file is parsed when one of its macros is first called.
#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontends/jinja/template.h"
#include "frontends/lazy.h"
#include "frontends/project_files.h"

namespace prunelint::dbt {

class Macros {
 public:
  // What is wrong with a file is an error only in the project's own.
  Macros(const ProjectFiles* reader, bool is_own) : reader_(reader), is_own_(is_own) {}

  void add(SourcePtr file);

  const jinja::Node* find(std::string_view name) const;
  bool defines_materialization(std::string_view name) const;
  // The name of one that ends so; empty if there is none.
  std::string_view name_ending(std::string_view ending) const;
  // The macros and materializations of a file, or for no path of all. Its faults are reported.
  std::vector<const jinja::Node*> definitions(std::string_view path) const;

 private:
  struct File {
    SourcePtr source;
    Lazy<jinja::Body> body;
  };

  const jinja::Body& parsed(const File& file) const;

  const ProjectFiles* reader_;
  bool is_own_;
  std::deque<File> files_;
  std::unordered_map<std::string_view, std::vector<const File*>> by_name_;
  std::vector<const File*> with_materializations_;
};

// dbt's own macros for BigQuery, as far as they shape a model's SQL, and the few of dbt_utils that shape a
// clause.
const Macros& builtin_macros();
const Macros& stand_in_utils();

}  // namespace prunelint::dbt
