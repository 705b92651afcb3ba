#pragma once

#include <map>
#include <string>
#include <vector>

#include "text/source_file.h"

namespace prunelint {

// A file at the base and now. One of the two is null if it is new or gone.
struct ChangedFile {
  SourcePtr before;
  SourcePtr after;
};

// Follows files across a change. Paths are absolute.
class ChangedFiles {
 public:
  explicit ChangedFiles(const std::vector<ChangedFile>& files);

  // Where a file of the base is now: a file that is gone has moved to the new one that is most like it.
  std::string path_now(const std::string& before) const;
  // The line that changed, as near as can be to a place at the base. If that place's file is as it was, a
  // changed file that is no load stands in, such as a macro. It has no file if there is none.
  Location changed_near(const Location& before, const std::vector<std::string>& loading_paths) const;

 private:
  std::map<std::string, ChangedFile> by_old_path_;
  std::map<std::string, std::string> moved_;
};

}  // namespace prunelint
