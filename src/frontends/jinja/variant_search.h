// Enumerates the variants of a template whose conditions are unknown. Each is rendered from the start.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "frontends/jinja/value.h"

namespace prunelint::jinja {

class VariantSearch {
 public:
  // The same condition gets the same answer until `next`.
  bool decide(const Unknown& condition);

  // Moves to the next variant. Returns false when all are done or the limit is reached.
  bool next();

  bool complete() const { return complete_; }
  // Describes this variant, as in "`a` is true and `b` is false". It is empty if nothing was asked.
  std::string assumed() const;

 private:
  struct Answer {
    std::string label;
    std::string compared;
    bool holds;
  };

  std::vector<Answer> answers_;
  std::vector<bool> planned_;
  std::deque<std::vector<bool>> pending_;
  size_t plans_ = 1;
  bool usual_ = true;
  bool complete_ = true;
};

}  // namespace prunelint::jinja
