#include "workspace/remembered.h"

namespace prunelint {

std::string RememberedFiles::read(const std::string& path) const {
  const auto known = contents_.find(path);
  return known != contents_.end() ? known->second
                                  : contents_.emplace(path, DiskFiles::read(path)).first->second;
}

std::vector<std::string> RememberedFiles::files_below(const std::string& folder) const {
  const auto known = listings_.find(folder);
  return known != listings_.end() ? known->second
                                  : listings_.emplace(folder, DiskFiles::files_below(folder)).first->second;
}

void RememberedFiles::forget() {
  contents_.clear();
  listings_.clear();
}

}  // namespace prunelint
