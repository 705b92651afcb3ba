#include "workspace/fence.h"

#include <algorithm>

#include "frontends/table.h"
#include "text/errors.h"

namespace prunelint {
namespace {

constexpr const char* kLeadsOut = "it leads out of the repository; name it to have it checked";
constexpr const char* kIsHidden = "it is hidden, and may hold secrets; name it to have it checked";

bool lies_below(const std::string& path, const std::string& root) {
  return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '/');
}

bool has_parent(std::string_view absolute) { return absolute.find('/') != std::string_view::npos; }

// Lists of files to ignore are only matched against, and pnpm keeps its packages in `.pnpm`.
bool is_hidden(std::string_view real) {
  return real.substr(real.rfind('/')).starts_with("/.") && !real.ends_with("/.gitignore") &&
         !real.ends_with("/.dbtignore") && !real.ends_with("/node_modules/.pnpm");
}

}  // namespace

FencedFiles::FencedFiles(Files& base, const std::vector<std::string>& named) : base_(base) {
  std::set<std::string> starts;
  for (const std::string& path : named) {
    const std::string absolute = absolute_path(path);
    starts.insert(base.is_folder(absolute) ? absolute : parent_of(absolute));
    roots_.insert(destination_of(path));
  }
  for (const std::string& start : starts) admit_folders_above(start);
}

// Whoever names a path in a hidden folder has named that folder too.
void FencedFiles::admit_folders_above(const std::string& start) {
  std::string top = start;
  for (std::string folder = start; has_parent(folder); folder = parent_of(folder)) {
    const bool is_repository = base_.exists(folder + "/.git");
    // dbt's compiled files may have been copied out of their project, with the manifest above them.
    if (is_repository || is_project(folder) || (top == start && base_.exists(folder + "/manifest.json")))
      top = folder;
    if (is_repository) break;
  }
  const std::string root = destination_of_folder(top + "/");
  roots_.insert(root);
  for (std::string real = destination_of_folder(start + "/"); real != root && lies_below(real, root);
       real = parent_of(real))
    roots_.insert(real);
}

bool FencedFiles::is_project(const std::string& folder) const {
  return std::ranges::any_of(frontends(), [&](const Frontend& frontend) {
    return std::ranges::any_of(frontend.markers, [&](std::string_view name) {
      return base_.exists(folder + "/" + std::string(name));
    });
  });
}

// It looks at each folder once, since resolving every path in full would cost more than reading it.
std::string FencedFiles::destination_of_folder(const std::string& folder) const {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = folders_.find(folder); known != folders_.end()) return known->second;
  }
  std::string real =
      folder.size() > 1 ? destination_of(folder.substr(0, folder.size() - 1)) : base_.real_path(folder);
  if (real.ends_with('/')) real.pop_back();
  const std::scoped_lock lock(mutex_);
  return folders_[folder] = real;
}

std::string FencedFiles::destination_of(const std::string& path) const {
  const bool is_link = !path.ends_with('/') && base_.is_link(path);
  if (std::string real = is_link ? base_.real_path(path) : ""; !real.empty()) return real;
  const size_t name_start = path.rfind('/') + 1;
  const std::string name = path.substr(name_start);
  std::string folder = destination_of_folder(path.substr(0, name_start));
  if (name.empty() || name == ".") return folder;
  return name == ".." ? parent_of(folder) : folder + "/" + name;
}

std::string FencedFiles::refusal_of(const std::string& path) const {
  const std::string real = destination_of(path);
  std::string_view hidden;
  std::string_view rest = real;
  for (; !roots_.contains(rest); rest = rest.substr(0, rest.rfind('/'))) {
    if (!has_parent(rest)) return kLeadsOut;
    if (hidden.empty() && is_hidden(rest)) hidden = rest;
  }
  // `packages-install-path: .packages` hides a folder of whole projects, which hold no secrets.
  for (std::string folder = real; !hidden.empty(); folder = parent_of(folder)) {
    if (folder.size() == hidden.size()) return kIsHidden;
    if (is_project(folder)) break;
  }
  return {};
}

bool FencedFiles::is_in_package(const std::string& path) const {
  const std::string real = destination_of(path);
  for (std::string folder = absolute_path(path); has_parent(folder); folder = parent_of(folder)) {
    if (!base_.is_link(folder) || !is_project(folder) || !has_parent(parent_of(folder)) ||
        !is_project(parent_of(parent_of(folder))))
      continue;
    const std::string package = base_.real_path(folder);
    return lies_below(real, package) && real.find("/.", package.size()) == std::string::npos;
  }
  return false;
}

void FencedFiles::require_readable(const std::string& path) const {
  if (const std::string refusal = refusal_of(path); !refusal.empty() && !is_in_package(path))
    throw FileError(path, refusal);
}

std::string FencedFiles::read(const std::string& path) const {
  require_readable(path);
  return base_.read(path);
}

std::unique_ptr<std::istream> FencedFiles::open(const std::string& path) const {
  require_readable(path);
  return base_.open(path);
}

Files::Listing FencedFiles::list(const std::string& folder) const {
  const std::string prefix = folder.empty() || folder.ends_with('/') ? folder : folder + "/";
  if (std::string refusal = refusal_of(prefix); !refusal.empty() && !is_in_package(prefix))
    return {{}, std::move(refusal)};
  Listing listing = base_.list(folder);
  for (FolderEntry& entry : listing.entries) {
    if (entry.is_link && entry.problem.empty()) entry.problem = refusal_of(prefix + entry.name);
  }
  return listing;
}

std::vector<std::string> FencedFiles::replace(const std::vector<Replacement>& files) {
  for (const Replacement& file : files) {
    if (const std::string refusal = refusal_of(file.path); !refusal.empty())
      throw InputError(file.path + ": not changed: " + refusal.substr(0, refusal.find(';')));
  }
  return base_.replace(files);
}

}  // namespace prunelint
