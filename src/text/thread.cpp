#include "text/thread.h"

#include <memory>
#include <system_error>
#include <utility>

#ifdef __linux__
#include <sys/resource.h>
#endif

#include "text/input_limits.h"

namespace prunelint {

Thread::Thread(std::function<void()> work) {
  using Work = std::function<void()>;
  const auto start = [](void* given) -> void* {
    (*std::unique_ptr<Work>(static_cast<Work*>(given)))();
    return nullptr;
  };
  auto* handed_over = new Work(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, limits::kStackBytes);
  const int error = pthread_create(&handle_.emplace(), &attributes, start, handed_over);
  pthread_attr_destroy(&attributes);
  if (error == 0) return;
  delete handed_over;
  throw std::system_error(error, std::generic_category(), "no thread can be started");
}

Thread::~Thread() {
  if (handle_) pthread_detach(*handle_);
}

void Thread::join() { pthread_join(*std::exchange(handle_, std::nullopt), nullptr); }

void call_with_full_stack(const std::function<void()>& work) {
#ifdef __linux__
  // A process that has never started a thread counts its references without atomic instructions.
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur >= limits::kStackBytes) {
    work();
    return;
  }
#endif
  Thread(work).join();
}

}  // namespace prunelint
