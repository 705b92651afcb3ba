#pragma once

#include "workspace/revision.h"

namespace prunelint {

// The work tree as it was at the base. What belongs to the machine is taken as it is now: prunelint.toml, and
// the packages, profiles and hidden files that the base does not list.
class RevisionFiles final : public Files {
 public:
  RevisionFiles(const Files& present, const Revision& revision, Hidden new_files)
      : present_(present),
        revision_(revision),
        real_root_(present.real_path(revision.root + "/")),
        new_files_(new_files) {}

  // Whether the file is there now, and is not known to have been.
  bool is_new(const std::string& path) const;

  std::string read(const std::string& path) const override;
  std::unique_ptr<std::istream> open(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  bool exists(const std::string& path) const override;
  bool is_link(const std::string& path) const override { return present_.is_link(path); }
  Listing list(const std::string& folder) const override;
  std::vector<std::string> replace(const std::vector<Replacement>& files) override;

 private:
  // Where the base has what the path leads to. It is empty behind a link that is new or leads elsewhere now.
  std::string followed(const std::string& absolute) const;
  // Gives null for a file that is taken as it is now, or is new.
  const std::function<std::string()>* earlier(const std::string& path) const;
  bool is_installed_alike(const std::string& absolute) const;
  bool is_hidden(const std::string& path) const { return new_files_ == Hidden::kSkip && is_new(path); }
  bool held_files(const std::string& folder) const;

  const Files& present_;
  const Revision& revision_;
  std::string real_root_;
  Hidden new_files_;
};

}  // namespace prunelint
