#include "workspace/frameworks.h"

#include <filesystem>

#include "frontends/dataform/frontend.h"
#include "frontends/dbt/manifest.h"
#include "frontends/dbt/package.h"
#include "frontends/dbt/frontend.h"
#include "workspace/configs.h"

namespace prunelint {
namespace {

namespace fs = std::filesystem;

std::string shown_folder(const std::string& absolute, std::string_view like) {
  const std::string path = fs::path(like).is_absolute() ? absolute
                                                        : fs::path(absolute + "/.")
                                                              .lexically_normal()
                                                              .lexically_proximate(fs::current_path())
                                                              .generic_string();
  if (path == "." || path == "./") return {};
  return path.ends_with('/') ? path : path + "/";
}

}  // namespace

bool marks_a_project(std::string_view name) {
  return name == dbt::kProjectFile || name == dataform::kSettingsFile || name == dataform::kOldSettingsFile;
}

const OpenFramework& Frameworks::open(const std::string& folder, std::string_view like, bool is_dbt,
                            const std::string& description) {
  const std::string shown = shown_folder(folder, like);
  return frameworks_.emplace_back(
      OpenFramework{folder + "/", shown,
               (is_dbt ? dbt::open_project : dataform::open_project)(files_, shown, description, options_)});
}

bool Frameworks::is_root(const std::string& folder, bool of_dbt) const {
  const auto holds = [&](std::string_view name) { return files_.exists(folder + "/" + std::string(name)); };
  return of_dbt ? holds(dbt::kProjectFile)
                : holds(dataform::kSettingsFile) || holds(dataform::kOldSettingsFile);
}

const OpenFramework* Frameworks::at(const std::string& folder, std::string_view like) {
  for (const bool is_dbt : {true, false}) {
    if (is_root(folder, is_dbt)) return &open(folder, like, is_dbt, {});
  }
  if (folder.find('/') == std::string::npos) return nullptr;
  const std::string parent = parent_of(folder);
  const OpenFramework* outer = above(parent, like);
  // dbt's target folder may have come without the project, as from a CI job.
  const bool is_output = folder.ends_with("/compiled") || folder.ends_with("/run");
  if (outer != nullptr || !is_output || !files_.exists(parent + "/manifest.json")) return outer;
  try {
    const std::string manifest = shown_folder(parent, like) + "manifest.json";
    return dbt::is_manifest(files_, manifest) ? &open(parent_of(parent), like, true, manifest) : nullptr;
  } catch (const InputError&) {
    return nullptr;  // it was not asked for, and need not be dbt's
  }
}

const OpenFramework* Frameworks::above(const std::string& folder, std::string_view like) {
  const auto known = by_folder_.find(folder);
  return known != by_folder_.end() ? known->second
                                   : by_folder_.emplace(folder, at(folder, like)).first->second;
}

const OpenFramework& Frameworks::described_by(const std::string& path) {
  const bool is_dbt = dbt::is_manifest(files_, path);
  const std::string folder = parent_of(absolute_path(path));
  std::string root = folder;
  while (root.find('/') != std::string::npos && !is_root(root, is_dbt)) root = parent_of(root);
  if (root.find('/') == std::string::npos)
    root = is_dbt && folder.ends_with("/target") ? parent_of(folder) : folder;
  return open(root, path, is_dbt, path);
}

}  // namespace prunelint
