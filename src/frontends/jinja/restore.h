#pragma once

#include <utility>

namespace prunelint::jinja {

// Gives a variable another value until the end of the scope.
template <typename T>
class Restore {
 public:
  Restore(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace prunelint::jinja
