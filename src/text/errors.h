// The ways in which input cannot be used.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace prunelint {

// A call, configuration or file that cannot be used. The message names the file and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A whole file cannot be read.
class FileError : public InputError {
 public:
  FileError(const std::string& file, const std::string& why, bool past_limit = false)
      : InputError(file + ": " + why), path(file), cause(why), is_past_limit(past_limit) {}

  std::string path;
  std::string cause;
  bool is_past_limit;
};

// What kept a file, or a part of it, from being analysed.
struct Problem {
  enum class Cause : uint8_t { kOther, kTemplate, kMissingPackage, kUnknownConfig };

  std::string message;
  std::string_view at;
  bool is_syntax_error = false;
  std::string remedy;
  Cause cause = Cause::kOther;
};

}  // namespace prunelint
