#pragma once

#include <istream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

// A call, configuration or file that cannot be used. The message names the file and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The only way to file contents, so that the core runs on any store.
class Files {
 public:
  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  virtual ~Files() = default;

  // Throws InputError, or LimitExceeded for a file that is too large.
  virtual std::string read(const std::string& path) const = 0;

  // For a file that is too large to hold. Throws InputError.
  virtual std::unique_ptr<std::istream> open(const std::string& path) const = 0;

  // Absolute, and with every link followed. Empty if it is not a regular file or a folder.
  virtual std::string real_path(const std::string& path) const = 0;
  virtual bool exists(const std::string& path) const = 0;
  // The paths of the files at any depth below a folder, relative to it and sorted. Hidden ones are left out.
  virtual std::vector<std::string> files_below(const std::string& folder) const = 0;
  virtual std::vector<std::string> folders_in(const std::string& folder) const = 0;

  // Atomically replaces a file that still holds `expected`. Otherwise throws InputError and changes nothing.
  virtual void replace(const std::string& path, std::string_view expected, std::string_view bytes) = 0;
};

}  // namespace prunelint
