#include "frontends/jinja/walk_guard.h"

#include <limits>
#include <utility>

#include "text/format.h"

namespace prunelint::jinja {
namespace {

constexpr size_t kBytesPerStep = 32;

thread_local size_t steps_left = std::numeric_limits<size_t>::max();
thread_local size_t depth = 0;

}  // namespace

Allowance::Allowance(size_t steps) : outer_steps_(std::exchange(steps_left, steps)) {}

Allowance::~Allowance() { steps_left = outer_steps_; }

void spend(size_t steps) {
  if (steps > steps_left)
    throw LimitExceeded(formatted("the template is past the limit of {} steps", limits::kTemplateSteps));
  steps_left -= steps;
}

void spend_on_text(size_t bytes) {
  check_text_size(bytes);
  spend(bytes / kBytesPerStep);
}

void check_text_size(size_t bytes) {
  if (bytes <= limits::kTemplateOutput) return;
  throw LimitExceeded(
      formatted("the template is past the limit of {} MiB of output", limits::kTemplateOutput >> 20));
}

void refuse_deep_value() {
  throw LimitExceeded(
      formatted("the template is past the limit of {} levels of nesting", limits::kTemplateNesting));
}

WalkGuard::WalkGuard(size_t steps) {
  spend(steps);
  if (depth == limits::kTemplateDepth)
    throw LimitExceeded(formatted("the template is past the limit of {} levels of calls", depth));
  ++depth;
}

WalkGuard::~WalkGuard() { --depth; }

}  // namespace prunelint::jinja
