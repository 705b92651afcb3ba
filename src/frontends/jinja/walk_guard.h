// Limits rendering work per thread, so that every walk over a value is charged. These throw LimitExceeded.
#pragma once

#include <cstddef>

#include "text/input_limits.h"

namespace prunelint::jinja {

// Gives the work in its scope a fresh allowance of steps, for all the renderings of one file together.
class Allowance {
 public:
  explicit Allowance(size_t steps = limits::kTemplateSteps);
  Allowance(const Allowance&) = delete;
  Allowance& operator=(const Allowance&) = delete;
  ~Allowance();

 private:
  size_t outer_steps_;
};

void spend(size_t steps = 1);
// Charges for a string that has just been made.
void spend_on_text(size_t bytes);
// Checks the size of a string that is about to be made, or is still growing.
void check_text_size(size_t bytes);
[[noreturn]] void refuse_deep_value();

// Counts one level of recursion into a macro, an expression or a container.
class WalkGuard {
 public:
  explicit WalkGuard(size_t steps = 1);
  WalkGuard(const WalkGuard&) = delete;
  WalkGuard& operator=(const WalkGuard&) = delete;
  ~WalkGuard();
};

}  // namespace prunelint::jinja
