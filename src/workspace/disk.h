#pragma once

#include <istream>
#include <string>
#include <string_view>

#include "text/files.h"

namespace prunelint {

class DiskFiles : public Files {
 public:
  std::string read(const std::string& path) const override;
  std::unique_ptr<std::istream> open(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  bool exists(const std::string& path) const override;
  std::vector<std::string> files_below(const std::string& folder) const override;
  std::vector<std::string> folders_in(const std::string& folder) const override;
  void replace(const std::string& path, std::string_view expected, std::string_view bytes) override;

  // Replaces the file atomically, or makes it. Throws InputError.
  void write(const std::string& path, std::string_view bytes);
};

// Throws LimitExceeded as Files::read does.
std::string read_stream(std::istream& stream);

}  // namespace prunelint
