#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "text/files.h"

namespace prunelint {

// What the base held, by absolute path. A file below `root` that it does not list is new.
struct Revision {
  std::string root;
  std::set<std::string> unchanged;
  std::set<std::string> unchanged_links;
  // The files that differ now, or are gone. Each gives its old bytes, and throws FileError.
  std::map<std::string, std::function<std::string()>> changed;
  std::string
      description;  // A manifest or a compiled graph stands for the whole project. It is read at this path.
  std::vector<std::string> warnings;
};

// Whether a check reads such a file without being led to it by another.
bool is_usually_read(const std::string& path);

// The nearest folder at or above an absolute one that holds `.git`.
std::optional<std::string> repository_above(const std::string& folder, const Files& files);

// `base` is a git revision, a folder with an older copy, or a framework's description of its project. Throws
// InputError.
Revision revision_named(const std::string& base, const std::vector<std::string>& paths, const Files& files);

}  // namespace prunelint
