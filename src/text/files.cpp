#include "text/files.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

namespace prunelint {

namespace fs = std::filesystem;

std::vector<std::string> Files::files_below(const std::string& folder, Hidden hidden) const {
  const std::string root = folder.empty() || folder.ends_with('/') ? folder : folder + "/";
  std::vector<std::string> paths;
  // Each linked folder is entered once, so that a loop ends.
  std::set<std::string> linked;
  for (std::deque<std::string> pending = {""}; !pending.empty(); pending.pop_front()) {
    for (const FolderEntry& entry : list(root + pending.front()).entries) {
      if (!entry.problem.empty() || (hidden == Hidden::kSkip && entry.name.starts_with('.'))) continue;
      std::string path = pending.front() + entry.name;
      if (!entry.is_folder) {
        paths.push_back(std::move(path));
      } else if (!entry.is_link || linked.insert(real_path(root + path)).second) {
        pending.push_back(path + "/");
      }
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::string absolute_path(const std::string& path) {
  // Most paths are normal already, and taking one apart costs more than reading a small file.
  const bool is_normal = !path.empty() && !path.starts_with('.') && path.find("/.") == std::string::npos &&
                         path.find("//") == std::string::npos && fs::path::preferred_separator == '/';
  std::string result = path;
  if (!is_normal) {
    result = fs::absolute(path.empty() ? "." : path).lexically_normal().generic_string();
  } else if (!path.starts_with('/')) {
    result = fs::current_path().string();
    result.append(result.ends_with('/') ? "" : "/").append(path);
  }
  if (result.ends_with('/')) result.pop_back();
  return result;
}

std::string parent_of(const std::string& absolute) { return absolute.substr(0, absolute.rfind('/')); }

std::string shown_path(const std::string& absolute) {
  return fs::path(absolute).lexically_proximate(fs::current_path()).generic_string();
}

}  // namespace prunelint
