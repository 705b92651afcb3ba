// The kinds of input. A new frontend is one more row of this table.
#pragma once

#include "frontends/framework.h"
#include "frontends/lazy.h"

namespace prunelint {

// What a frontend may use beside the file that it reads.
struct Surroundings {
  const Files& files;
  const TemplateValues& values;
  Micros now = 0;
  // A folder that is read as a whole is kept here for its other files. It may be null.
  const LazyMap<std::string, FolderUnits>* folders = nullptr;
};

struct Frontend {
  std::string_view name;
  std::vector<std::string_view> extensions;

  // These serve a file that stands alone. Where an extension does not tell, `recognises` looks inside.
  FileUnits (*read)(const SourcePtr& file, const Surroundings& around) = nullptr;
  bool (*recognises)(const Files& files, const std::string& path, bool is_named) = nullptr;

  // These serve a framework, whose project has a marker file in its root. The framework may have written a
  // description of the project, which can stand beside its output folders without the project. The last such
  // row has no test for it, and takes any description that the others do not.
  std::vector<std::string_view> markers;
  std::unique_ptr<FrameworkProject> (*open)(const Files& files, const std::string& root,
                                            const std::string& description,
                                            const FrameworkOptions& options) = nullptr;
  bool (*is_description)(const Files& files, const std::string& path) = nullptr;
  std::string_view description;
  std::vector<std::string_view> output_folders;
  // Its files are code that may hold SQL. They belong to no project, and count only if they hold some.
  bool is_host = false;
  // The files of this kind that have to be checked when that file, of any kind, has changed.
  std::vector<std::string> (*affected_by)(const Files& files, const std::string& path) = nullptr;
};

// The first row is plain SQL, which takes a named file that no other row does.
std::span<const Frontend> frontends();
// The frontend for a file's extension, or null.
const Frontend* frontend_for(std::string_view path);
// Whether a file of this name makes its folder a project's root.
bool marks_a_project(std::string_view name);

// Picks the speller for a statement of a unit. A procedure's statements are plain SQL wherever they are
// called.
Spelled spell_for(const Unit& unit, const Remedy& remedy, const FixContext& occasion);

}  // namespace prunelint
