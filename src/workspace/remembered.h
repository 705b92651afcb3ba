#pragma once

#include <map>
#include <string>
#include <vector>

#include "workspace/disk.h"

namespace prunelint {

// The disk, with each file and each listing read once. Not for use by several threads.
class RememberedFiles final : public DiskFiles {
 public:
  std::string read(const std::string& path) const override;
  std::vector<std::string> files_below(const std::string& folder) const override;

  void forget();

 private:
  mutable std::map<std::string, std::string> contents_;
  mutable std::map<std::string, std::vector<std::string>> listings_;
};

}  // namespace prunelint
