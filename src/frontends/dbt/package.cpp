#include "frontends/dbt/package.h"

#include <algorithm>
#include <filesystem>

namespace prunelint::dbt {
namespace {

std::string as_folder(const std::string& path) {
  const std::string normal = std::filesystem::path(path + "/").lexically_normal().generic_string();
  return normal == "./" || normal == "." ? "" : normal;
}

std::vector<std::string> folders(const DataNode& setting, std::string usual) {
  std::vector<std::string> paths = setting.texts();
  // A path that is a template is most often the usual one behind an `env_var`.
  std::erase_if(paths,
                [](const std::string& path) { return path.empty() || path.find("{{") != std::string::npos; });
  if (paths.empty()) paths = {std::move(usual)};
  std::ranges::transform(paths, paths.begin(), as_folder);
  return paths;
}

}  // namespace

Package read_package(const ProjectFiles& files, const std::string& root) {
  Package package{{}, root, files.parse(files.read(root + std::string(kProjectFile)))};
  const DataNode& settings = package.settings->root();
  package.name = settings["name"].text;
  package.model_folders =
      folders(settings[settings["model-paths"].is_null() ? "source-paths" : "model-paths"], "models");
  package.snapshot_folders = folders(settings["snapshot-paths"], "snapshots");
  package.seed_folders = folders(settings["seed-paths"], "seeds");
  package.macro_folders = folders(settings["macro-paths"], "macros");
  package.other_folders = folders(settings["test-paths"], "tests");
  for (std::string& folder : folders(settings["analysis-paths"], "analyses"))
    package.other_folders.push_back(std::move(folder));
  package.target_folder = folders(settings["target-path"], "target")[0];
  package.install_folder = folders(settings["packages-install-path"], "dbt_packages")[0];
  if (files.store.exists(root + ".dbtignore"))
    package.ignored.add_lines(files.read(root + ".dbtignore")->text());
  return package;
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
