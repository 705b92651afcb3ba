#include "lsp/inbox.h"
#include "text/thread.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace prunelint::lsp {

struct Inbox::Queue {
  std::mutex mutex;
  std::condition_variable filled;
  std::deque<Message> messages;
};

Inbox::Inbox(std::istream& in) : queue_(std::make_shared<Queue>()) {
  // Reading must not flush the output that another thread is writing.
  in.tie(nullptr);
  // The reader is never joined: it ends with its last message, or waits for a client that has died.
  const Thread reader([queue = queue_, &in] {
    for (bool is_last = false; !is_last;) {
      Message message = read_message(in).value_or(Message{"exit"});
      is_last = message.method == "exit";
      const std::scoped_lock lock(queue->mutex);
      queue->messages.push_back(std::move(message));
      queue->filled.notify_one();
    }
  });
}

std::optional<Message> Inbox::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(queue_->mutex);
  if (!queue_->filled.wait_for(lock, patience, [this] { return !queue_->messages.empty(); }))
    return std::nullopt;
  Message message = std::move(queue_->messages.front());
  queue_->messages.pop_front();
  return message;
}

bool Inbox::holds(const std::function<bool(const Message&)>& test) const {
  const std::scoped_lock lock(queue_->mutex);
  return std::ranges::any_of(queue_->messages, test);
}

}  // namespace prunelint::lsp
