#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "text/files.h"

namespace prunelint {

// What each file that differs held at the base, by absolute path. A file that is new held nothing.
using Differences = std::map<std::string, std::optional<std::string>>;

// Whether a check could read the file.
bool is_compared(const std::string& path);

// The nearest folder at or above an absolute one that holds `.git`.
std::optional<std::string> repository_above(const std::string& folder, const Files& files);

// `base` is a git revision, or a folder with an older copy. Installed packages never differ, and neither does
// a prunelint.toml that is still there. Throws InputError.
Differences differences_from(const std::string& base, const std::vector<std::string>& paths,
                             const Files& files);

// The work tree as it was at the base. What git ignores, such as packages and exports, stays in view.
class RevisionFiles final : public Files {
 public:
  RevisionFiles(const Files& present, const Differences& differences, Hidden new_files)
      : present_(present), differences_(differences), new_files_(new_files) {}

  std::string read(const std::string& path) const override;
  std::unique_ptr<std::istream> open(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  bool exists(const std::string& path) const override;
  bool is_link(const std::string& path) const override { return present_.is_link(path); }
  Listing list(const std::string& folder) const override;
  std::vector<std::string> replace(const std::vector<Replacement>& files) override;

 private:
  // Gives null for a file that is taken as it is now.
  const std::optional<std::string>* earlier(const std::string& path) const;
  bool held_files(const std::string& folder) const;

  const Files& present_;
  const Differences& differences_;
  Hidden new_files_;
};

}  // namespace prunelint
