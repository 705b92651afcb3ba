// A folder with a dbt_project.yml: the project itself, or a package that it has installed.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/project_files.h"
#include "text/ignore_rules.h"

namespace prunelint::dbt {

inline constexpr std::string_view kProjectFile = "dbt_project.yml";

struct Package {
  std::string name;
  std::string root;  // as it is shown: empty, or ending in a slash
  std::shared_ptr<const Document> settings = std::make_shared<Document>();

  // Relative to the root, each ending in a slash.
  std::vector<std::string> model_folders;
  std::vector<std::string> snapshot_folders;
  std::vector<std::string> seed_folders;
  std::vector<std::string> macro_folders;
  std::vector<std::string> other_folders;  // tests and analyses
  std::string target_folder;
  std::string install_folder;
  IgnoreRules ignored;  // by .dbtignore

  // False for one that only a manifest knows.
  bool has_source() const { return settings->file != nullptr; }
};

Package read_package(const ProjectFiles& files, const std::string& root);

// Those in its install folder, and the local ones that it lists but has not installed.
std::vector<Package> installed_packages(const ProjectFiles& files, const Package& project);

// The one of `folders` that holds a path; null if none does.
const std::string* folder_holding(const std::vector<std::string>& folders, std::string_view path);

}  // namespace prunelint::dbt
