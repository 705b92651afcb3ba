#include "workspace/fence.h"

#include <algorithm>

#include "frontends/table.h"
#include "text/errors.h"

namespace prunelint {
namespace {

constexpr const char* kLeadsOut =
    "it is reached by a link that leads out of the repository; name it to have it checked";

bool lies_below(const std::string& path, const std::string& root) {
  return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '/');
}

bool has_parent(const std::string& absolute) { return absolute.find('/') != std::string::npos; }

}  // namespace

FencedFiles::FencedFiles(Files& base, const std::vector<std::string>& named) : base_(base) {
  std::map<std::string, std::string> root_of;
  for (const std::string& path : named) {
    const std::string absolute = absolute_path(path);
    const std::string start = base.is_folder(absolute) ? absolute : parent_of(absolute);
    const auto [root, is_new] = root_of.try_emplace(start, start);
    for (std::string folder = start; is_new && has_parent(folder); folder = parent_of(folder)) {
      const bool is_repository = base.exists(folder + "/.git");
      if (is_repository || is_project(folder)) root->second = folder;
      if (is_repository) break;
    }
    for (const std::string& real : {base.real_path(root->second), base.real_path(absolute)}) {
      if (!real.empty() &&
          std::ranges::none_of(roots_, [&real](const std::string& each) { return lies_below(real, each); }))
        roots_.push_back(real);
    }
  }
}

bool FencedFiles::is_project(const std::string& folder) const {
  return std::ranges::any_of(frontends(), [&](const Frontend& frontend) {
    return std::ranges::any_of(frontend.markers, [&](std::string_view name) {
      return base_.exists(folder + "/" + std::string(name));
    });
  });
}

// It looks at each folder once, since resolving every path in full would cost more than reading it.
bool FencedFiles::leads_out(const std::string& absolute) const {
  if (!has_parent(absolute)) return false;
  if (base_.is_link(absolute)) {
    const std::string real = base_.real_path(absolute);
    // A link above a root, as /tmp is on macOS, leads towards it.
    const auto is_near = [&real](const std::string& root) { return lies_below(real, root); };
    const auto is_on_the_way = [&](const std::string& root) {
      return lies_below(root, real) &&
             std::ranges::none_of(roots_, [parent = base_.real_path(parent_of(absolute) + "/")](
                                              const std::string& each) { return lies_below(parent, each); });
    };
    return !real.empty() && std::ranges::none_of(roots_, is_near) &&
           std::ranges::none_of(roots_, is_on_the_way);
  }
  const std::string folder = parent_of(absolute);
  std::unique_lock lock(mutex_);
  const auto known = folders_.find(folder);
  bool is_out = known != folders_.end() && known->second;
  if (known == folders_.end()) {
    lock.unlock();
    is_out = leads_out(folder);
    lock.lock();
    folders_[folder] = is_out;
  }
  lock.unlock();
  return is_out && std::ranges::none_of(roots_, [real = base_.real_path(absolute)](const std::string& root) {
           return lies_below(real, root);
         });
}

bool FencedFiles::is_in_package(const std::string& absolute) const {
  for (std::string folder = absolute; has_parent(folder); folder = parent_of(folder)) {
    if (base_.is_link(folder) && is_project(folder) && has_parent(parent_of(folder)) &&
        is_project(parent_of(parent_of(folder))))
      return lies_below(base_.real_path(absolute), base_.real_path(folder));
  }
  return false;
}

bool FencedFiles::is_listed_inside(const std::string& absolute) const {
  const std::scoped_lock lock(mutex_);
  return listed_inside_.contains(absolute);
}

void FencedFiles::require_readable(const std::string& path) const {
  const std::string absolute = absolute_path(path);
  if (!is_listed_inside(absolute) && leads_out(absolute) && !is_in_package(absolute))
    throw FileError(path, kLeadsOut);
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
  const std::string absolute = absolute_path(folder);
  const bool is_inside = is_listed_inside(absolute) || !leads_out(absolute);
  if (!is_inside && !is_in_package(absolute)) return {{}, kLeadsOut};
  Listing listing = base_.list(folder);
  for (FolderEntry& entry : listing.entries) {
    if (entry.is_link && entry.problem.empty() && leads_out(absolute + "/" + entry.name))
      entry.problem = kLeadsOut;
  }
  const std::scoped_lock lock(mutex_);
  for (const FolderEntry& entry : listing.entries) {
    if (is_inside && !entry.is_link) listed_inside_.insert(absolute + "/" + entry.name);
  }
  return listing;
}

std::string FencedFiles::replace(const std::string& path, std::optional<std::string_view> expected,
                                 std::string_view bytes) {
  if (leads_out(absolute_path(path)))
    throw InputError(path + ": not changed: it is reached by a link that leads out of the repository");
  return base_.replace(path, expected, bytes);
}

}  // namespace prunelint
