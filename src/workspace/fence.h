#pragma once

#include <map>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "text/files.h"

namespace prunelint {

// A store that follows no link out of the repositories which the named paths lie in. Without a repository,
// the project or the named folder takes its place. A package that a project has linked in is read, and never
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
  std::string replace(const std::string& path, std::optional<std::string_view> expected,
                      std::string_view bytes) override;

 private:
  bool is_project(const std::string& folder) const;
  bool leads_out(const std::string& absolute) const;
  // A listing has shown that it is no link, in a folder that does not lead out.
  bool is_listed_inside(const std::string& absolute) const;
  bool is_in_package(const std::string& absolute) const;
  void require_readable(const std::string& path) const;

  Files& base_;
  std::vector<std::string> roots_;  // These are real paths.
  mutable std::mutex mutex_;
  mutable std::map<std::string, bool> folders_;
  mutable std::unordered_set<std::string> listed_inside_;
};

}  // namespace prunelint
