#include "workspace/parallel.h"

#include <algorithm>
#include <system_error>
#include <thread>
#include <utility>

namespace prunelint {

Workers::Workers(unsigned jobs)
    : jobs_(jobs != 0 ? jobs : std::max(1U, std::thread::hardware_concurrency())) {}

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (Thread& thread : threads_) thread.join();
}

void Workers::for_each(size_t count, const std::function<void(size_t)>& task) {
  const std::function<void(size_t)> work = [&, caller = std::this_thread::get_id()](size_t index) {
    task(index);
    if (progress && std::this_thread::get_id() == caller) progress(index + 1, count);
  };
  std::unique_lock lock(mutex_);
  work_ = &work;
  count_ = count;
  next_ = 0;
  try {
    while (threads_.size() + 1 < std::min(jobs_, count)) threads_.emplace_back([this] { serve(); });
  } catch (const std::system_error&) {
    jobs_ = threads_.size() + 1;  // fewer threads do the same work
  }
  lock.unlock();
  changed_.notify_all();
  drain();
  lock.lock();
  changed_.wait(lock, [this] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || next_ < count_; });
    if (stopping_) return;
    ++busy_;
    lock.unlock();
    drain();
    lock.lock();
    --busy_;
    changed_.notify_all();
  }
}

void Workers::drain() {
  for (size_t index = next_++; index < count_; index = next_++) {
    try {
      (*work_)(index);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  }
}

}  // namespace prunelint
