#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "text/ascii.h"
#include "text/source_file.h"

namespace prunelint {

// A file at the base and now. One of the two is null if it is new or gone.
struct ChangedFile {
  SourcePtr before;
  SourcePtr after;

  // A manifest has a model's text without the blank lines around it.
  bool differs() const {
    return before && after ? trim(before->text()) != trim(after->text()) : before || after;
  }
};

// Follows files across a change. Paths are absolute.
class ChangedFiles {
 public:
  explicit ChangedFiles(const std::vector<ChangedFile>& files);

  // Where a file of the base is now: a file that is gone has moved to the new one that is most like it.
  std::string path_now(const std::string& before) const;
  bool has_changed(const std::string& path_now) const { return changed_now_.contains(path_now); }
  // The files that are there now, each with what it was before any move.
  const std::vector<ChangedFile>& present() const { return present_; }

  // The line that changed, as near as can be to a place at the base. It has no file if that file is as it
  // was.
  Location changed_near(const Location& before) const;
  // The line that changed in the only changed file that is not among the paths, such as a macro.
  Location only_change_beside(const std::set<std::string>& paths) const;

 private:
  class LineChanges;

  std::map<std::string, ChangedFile> by_old_path_;
  std::map<std::string, std::string> moved_;
  std::set<std::string> changed_now_;
  std::vector<ChangedFile> present_;
  mutable std::map<std::string, std::shared_ptr<const LineChanges>> lines_;
};

}  // namespace prunelint
