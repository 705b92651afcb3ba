#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

struct ProcessResult {
  bool is_ok = false;
  std::string out;
  std::string err;
};

// Runs a program on PATH, without a shell, and waits for it. Throws std::system_error if it cannot be
// started.
ProcessResult run_process(std::vector<std::string> arguments, std::string_view input);

}  // namespace prunelint
