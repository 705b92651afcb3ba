#pragma once

#include <istream>
#include <string>
#include <string_view>
#include <unordered_map>

#include "text/files.h"

namespace prunelint {

class DiskFiles : public Files {
 public:
  std::string read(const std::string& path) const override;
  std::unique_ptr<std::istream> open(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  bool exists(const std::string& path) const override;
  Listing list(const std::string& folder) const override;
  bool is_link(const std::string& path) const override;
  std::vector<std::string> replace(const std::vector<Replacement>& files) override;

  // Replaces the file whatever it holds, or makes it.
  void write(const std::string& path, std::string_view bytes) {
    replace({{path, exists(path) ? std::optional(read(path)) : std::nullopt, std::string(bytes)}});
  }
};

// The disk, with each file and each listing read once. It is not for use by several threads.
class RememberedFiles final : public DiskFiles {
 public:
  std::string read(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  Listing list(const std::string& folder) const override;
  bool is_link(const std::string& path) const override;

 private:
  mutable std::unordered_map<std::string, std::string> contents_;
  mutable std::unordered_map<std::string, std::string> real_paths_;
  mutable std::unordered_map<std::string, Listing> listings_;
  mutable std::unordered_map<std::string, bool> links_;
};

// Throws FileError, as Files::read does.
std::string read_stream(const std::string& name, std::istream& stream);

}  // namespace prunelint
