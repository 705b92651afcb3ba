#include "workspace/frameworks.h"
#include "data/json.h"

#include <algorithm>
#include <filesystem>

namespace prunelint {
namespace {

// An option on the command line wins, var by var.
FrameworkOptions with_configured(FrameworkOptions options, const Config& config) {
  if (options.target.empty()) options.target = config.target;
  if (config.vars.empty()) return options;
  const std::string given =
      options.vars && !options.vars->root().entries.empty() ? json_text(options.vars->root()) : "";
  options.vars = parse_json(
      given.empty() ? config.vars : config.vars.substr(0, config.vars.rfind('}')) + "," + given.substr(1),
      "vars");
  return options;
}

std::string shown_folder(const std::string& absolute, std::string_view like) {
  const std::string path = std::filesystem::path(like).is_absolute() ? absolute : shown_path(absolute + "/");
  if (path == "." || path == "./") return {};
  return path.ends_with('/') ? path : path + "/";
}

}  // namespace

const Frontend* writer_of(std::string_view folder) {
  for (const Frontend& frontend : frontends()) {
    if (std::ranges::any_of(frontend.output_folders,
                            [folder](std::string_view name) { return folder.ends_with(name); }))
      return &frontend;
  }
  return nullptr;
}

const OpenFramework& Frameworks::open(const Frontend& frontend, const std::string& folder,
                                      std::string_view like, const std::string& description) {
  const std::string shown = shown_folder(folder, like);
  return opened_.emplace_back(OpenFramework{
      &frontend, folder + "/", shown,
      frontend.open(files_, shown, description, with_configured(options_, configs_.above(folder).config))});
}

bool Frameworks::is_root(const std::string& folder, const Frontend& frontend) const {
  return std::ranges::any_of(frontend.markers, [&](std::string_view name) {
    // dbt compiles a project's hooks into a folder that is named `dbt_project.yml`.
    const std::string path = folder + "/" + std::string(name);
    return files_.exists(path) && !files_.is_folder(path);
  });
}

const OpenFramework* Frameworks::at(const std::string& folder, std::string_view like) {
  for (const Frontend& frontend : frontends()) {
    if (is_root(folder, frontend)) return &open(frontend, folder, like, {});
  }
  if (folder.find('/') == std::string::npos) return nullptr;
  const std::string parent = parent_of(folder);
  const OpenFramework* outer = above(parent, like);
  // The output may have come without the project, as from a CI job.
  const Frontend* writer = writer_of(folder);
  if (outer != nullptr || writer == nullptr) return outer;
  try {
    const std::string path = shown_folder(parent, like).append(writer->description);
    return writer->is_description(files_, path) ? &open(*writer, parent_of(parent), like, path) : nullptr;
  } catch (const InputError&) {
    return nullptr;  // It was not asked for, and need not be there.
  }
}

const OpenFramework* Frameworks::above(const std::string& folder, std::string_view like) {
  const auto known = by_folder_.find(folder);
  return known != by_folder_.end() ? known->second
                                   : by_folder_.emplace(folder, at(folder, like)).first->second;
}

const OpenFramework& Frameworks::described_by(const std::string& path) {
  const Frontend& frontend = *std::ranges::find_if(frontends(), [&](const Frontend& each) {
    return each.open != nullptr && (each.is_description == nullptr || each.is_description(files_, path));
  });
  const std::string folder = parent_of(absolute_path(path));
  std::string root = folder;
  while (root.find('/') != std::string::npos && !is_root(root, frontend)) root = parent_of(root);
  if (root.find('/') == std::string::npos)
    root = !frontend.output_folders.empty() && folder.ends_with("/target") ? parent_of(folder) : folder;
  return open(frontend, root, path, path);
}

}  // namespace prunelint
