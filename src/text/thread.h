#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

namespace prunelint {

// A thread with the stack that the input limits assume. A std::thread gets 512 KiB on macOS.
class Thread {
 public:
  // Throws std::system_error.
  explicit Thread(std::function<void()> work);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  // A thread that has not been joined runs on by itself.
  ~Thread();

  void join();

 private:
  std::optional<pthread_t> handle_;
};

// Calls `work` with such a stack, and waits for it. Only the main thread may call this.
void call_with_full_stack(const std::function<void()>& work);

}  // namespace prunelint
