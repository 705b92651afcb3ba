#include "workspace/sites.h"

#include <filesystem>

#include "frontends/dbt/package.h"
#include "frontends/dbt/site.h"
#include "workspace/project.h"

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

bool marks_a_site(std::string_view name) { return name == dbt::kProjectFile; }

const OpenSite& Sites::open(const std::string& folder, std::string_view like, const std::string& manifest) {
  const std::string shown = shown_folder(folder, like);
  return sites_.emplace_back(
      OpenSite{folder + "/", shown, dbt::open_site(files_, shown, manifest, options_)});
}

const OpenSite* Sites::at(const std::string& folder, std::string_view like) {
  if (files_.exists(folder + "/" + std::string(dbt::kProjectFile))) return &open(folder, like, {});
  if (folder.find('/') == std::string::npos) return nullptr;
  const std::string parent = parent_of(folder);
  const OpenSite* outer = above(parent, like);
  // dbt's target folder may have come without the project, as from a CI job.
  const bool is_output = folder.ends_with("/compiled") || folder.ends_with("/run");
  if (outer != nullptr || !is_output || !files_.exists(parent + "/manifest.json")) return outer;
  try {
    return &open(parent_of(parent), like, shown_folder(parent, like) + "manifest.json");
  } catch (const InputError&) {
    return nullptr;  // it was not asked for, and need not be dbt's
  }
}

const OpenSite* Sites::above(const std::string& folder, std::string_view like) {
  const auto known = by_folder_.find(folder);
  return known != by_folder_.end() ? known->second
                                   : by_folder_.emplace(folder, at(folder, like)).first->second;
}

const OpenSite& Sites::described_by(const std::string& path) {
  const std::string folder = parent_of(absolute_path(path));
  for (std::string root = folder; root.find('/') != std::string::npos; root = parent_of(root)) {
    if (files_.exists(root + "/" + std::string(dbt::kProjectFile))) return open(root, path, path);
  }
  return open(folder.ends_with("/target") ? parent_of(folder) : folder, path, path);
}

}  // namespace prunelint
