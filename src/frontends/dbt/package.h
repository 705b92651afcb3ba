// A folder with a dbt_project.yml: the project itself, or a package that it has installed.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/project_files.h"
#include "text/glob.h"

namespace prunelint::dbt {

inline constexpr std::string_view kProjectFile = "dbt_project.yml";
inline constexpr std::string_view kVarsFile = "vars.yml";

struct Package {
  std::string name;
  std::string root;  // The path as reports show it, which is empty or ends in a slash.
  std::shared_ptr<const Document> settings = std::make_shared<Document>();

  std::shared_ptr<const Document> vars_file = std::make_shared<Document>();
  // These folders are relative to the root, and each ends in a slash.
  std::vector<std::string> model_folders;
  std::vector<std::string> snapshot_folders;
  std::vector<std::string> seed_folders;
  std::vector<std::string> macro_folders;
  std::vector<std::string> other_folders;  // They hold tests, analyses and functions.
  std::string target_folder;
  std::string install_folder;
  IgnoreRules ignored;  // The patterns of .dbtignore.

  // This is false for a package that is known only from a manifest.
  bool has_source() const { return settings->file != nullptr; }
};

Package read_package(const ProjectFiles& files, const std::string& root);
// `render` gives a path as dbt would, or nothing if that is not known.
using PathRenderer = std::function<std::string(const DataNode&)>;
void set_folders(Package& package, const PathRenderer& render);

// Returns the packages in the install folder, and local ones that are listed but not installed.
std::vector<Package> installed_packages(const ProjectFiles& files, const Package& project);

// The one of `folders` that holds a path; null if none does.
const std::string* folder_holding(const std::vector<std::string>& folders, std::string_view path);

}  // namespace prunelint::dbt
