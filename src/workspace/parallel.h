#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>

#include "text/thread.h"

namespace prunelint {

// Threads that last for a whole run, because each warms up a parser of its own.
class Workers {
 public:
  // At most `jobs` threads work, the caller's included; 0 means one for each core.
  explicit Workers(unsigned jobs);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // Calls `task` for each index below `count`, and rethrows an exception if there was one.
  void for_each(size_t count, const std::function<void(size_t)>& task);

  // The caller's thread calls it after each item that it has done.
  std::function<void(size_t done, size_t count)> progress;

 private:
  void serve();
  void drain();

  size_t jobs_;
  std::deque<Thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void(size_t)>* work_ = nullptr;
  size_t count_ = 0;
  std::atomic<size_t> next_ = 0;
  size_t busy_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace prunelint
