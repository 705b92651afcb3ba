// Reads messages on its own thread, so that the server can see what is queued while it works.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "lsp/protocol.h"

namespace prunelint::lsp {

class Inbox {
 public:
  // The end of the input arrives as an `exit`.
  explicit Inbox(std::istream& in);

  std::optional<Message> take(std::chrono::milliseconds patience);
  bool holds(const std::function<bool(const Message&)>& test) const;

 private:
  struct Queue;

  std::shared_ptr<Queue> queue_;
};

}  // namespace prunelint::lsp
