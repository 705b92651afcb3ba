#include "frontends/dbt/package.h"

#include <algorithm>
#include <filesystem>

namespace prunelint::dbt {
namespace {

std::string as_folder(const std::string& path) {
  const std::string normal = std::filesystem::path(path + "/").lexically_normal().generic_string();
  return normal == "./" || normal == "." ? "" : normal;
}

}  // namespace

Package read_package(const ProjectFiles& files, const std::string& root) {
  Package package{{}, root, files.parse(files.read(root + std::string(kProjectFile)))};
  package.name = package.settings->root()["name"].text;
  if (const std::string vars = root + std::string(kVarsFile); files.store.exists(vars))
    package.vars_file = files.parse(files.read(vars));
  if (files.store.exists(root + ".dbtignore"))
    package.ignored.add_lines(files.read(root + ".dbtignore")->text());
  return package;
}

void set_folders(Package& package, const PathRenderer& render) {
  const DataNode& settings = package.settings->root();
  const auto folders = [&](std::string_view key, const std::string& usual) {
    std::vector<std::string> paths;
    for (const DataNode* item :
         settings[key].items.empty() ? std::vector{&settings[key]} : settings[key].items) {
      const std::string path = render(*item);
      if (!path.empty() || !item->text.empty()) paths.push_back(as_folder(path.empty() ? usual : path));
    }
    return paths.empty() ? std::vector{as_folder(usual)} : paths;
  };
  package.model_folders =
      folders(settings["model-paths"].is_null() ? "source-paths" : "model-paths", "models");
  package.snapshot_folders = folders("snapshot-paths", "snapshots");
  package.seed_folders = folders("seed-paths", "seeds");
  package.macro_folders = folders("macro-paths", "macros");
  for (const auto& [key, usual] :
       {std::pair{"test-paths", "tests"}, {"analysis-paths", "analyses"}, {"function-paths", "functions"}})
    std::ranges::move(folders(key, usual), std::back_inserter(package.other_folders));
  package.target_folder = folders("target-path", "target")[0];
  package.install_folder = folders("packages-install-path", "dbt_packages")[0];
}

std::vector<Package> installed_packages(const ProjectFiles& files, const Package& project) {
  std::vector<std::string> roots;
  const std::string installed = project.root + project.install_folder;
  for (const FolderEntry& entry : files.store.list(installed).entries)
    roots.push_back(installed + entry.name + "/");
  for (const char* list : {"packages.yml", "dependencies.yml"}) {
    if (!files.store.exists(project.root + list)) continue;
    const std::shared_ptr<const Document> listed = files.parse(files.read(project.root + list));
    for (const DataNode* entry : listed->root()["packages"].items) {
      if (!(*entry)["local"].text.empty()) roots.push_back(as_folder(project.root + (*entry)["local"].text));
    }
  }
  std::vector<Package> packages;
  for (const std::string& root : roots) {
    if (!files.store.exists(root + std::string(kProjectFile))) continue;
    Package package = read_package(files, root);
    if (package.name != project.name &&
        std::ranges::find(packages, package.name, &Package::name) == packages.end())
      packages.push_back(std::move(package));
  }
  return packages;
}

const std::string* folder_holding(const std::vector<std::string>& folders, std::string_view path) {
  const auto found =
      std::ranges::find_if(folders, [path](const std::string& folder) { return path.starts_with(folder); });
  return found == folders.end() ? nullptr : &*found;
}

}  // namespace prunelint::dbt
