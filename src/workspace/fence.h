#pragma once

#include <map>
#include <mutex>
#include <set>

#include "text/files.h"

namespace prunelint {

// A store that keeps to the repositories which the named paths lie in, and out of their hidden files. It goes
// by real paths, so that no link, `..` or absolute path in a setting leads further. Without a repository, the
// project or the named folder takes its place. A package that a project has linked in is read, and never
// written.
class FencedFiles final : public Files {
 public:
  FencedFiles(Files& base, const std::vector<std::string>& named);

  std::string read(const std::string& path) const override;
  std::unique_ptr<std::istream> open(const std::string& path) const override;
  std::string real_path(const std::string& path) const override { return base_.real_path(path); }
  bool exists(const std::string& path) const override { return base_.exists(path); }
  bool is_link(const std::string& path) const override { return base_.is_link(path); }
  Listing list(const std::string& folder) const override;
  std::string refusal_of(const std::string& path) const override;
  std::vector<std::string> replace(const std::vector<Replacement>& files) override;

 private:
  void admit_folders_above(const std::string& start);
  bool is_project(const std::string& folder) const;
  // Where the path leads. A part that is not there yet lies below the nearest folder that is.
  std::string destination_of(const std::string& path) const;
  std::string destination_of_folder(const std::string& folder) const;
  bool is_in_package(const std::string& path) const;
  void require_readable(const std::string& path) const;

  Files& base_;
  std::set<std::string, std::less<>> roots_;  // These are real paths.
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::string> folders_;
};

}  // namespace prunelint
