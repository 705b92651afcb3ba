// Runs a project's JavaScript, which is not trusted. The engine has no file, process, environment or network
// access: all that it can ask for is a module's code.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "text/thread.h"

namespace prunelint::dataform {

class Sandbox {
 public:
  // Returns a module as a function expression, or nothing if it is missing. Exceptions reach the script.
  using Loader = std::function<std::optional<std::string>(const std::string& path)>;

  struct Reply {
    std::string text;
    std::string error;  // empty if there was none
    std::string stack;
    bool is_fatal = false;  // it ran out of time or memory, and the sandbox takes no more calls
  };

  explicit Sandbox(Loader loader);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // Runs one of the steps that api.js defines.
  Reply call(const std::string& step, const std::string& argument, std::chrono::milliseconds patience);

 private:
  class Engine;
  struct Channel;

  std::shared_ptr<Channel> channel_;
  // The engine has its own thread, so that even a built-in that ignores interrupts can be abandoned.
  Thread thread_;
};

}  // namespace prunelint::dataform
