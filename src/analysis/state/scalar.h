#pragma once

#include <cstdint>
#include <string>

namespace prunelint {

// A value that is the same on every run, such as the mode that a procedure is called with.
struct Scalar {
  enum class Kind : uint8_t { kNull, kBool, kInteger, kText };

  Kind kind = Kind::kNull;
  std::string text;  // The value as CAST to STRING gives it. JSON is held as its text.

  bool is_true() const { return kind == Kind::kBool && text == "true"; }
  bool operator==(const Scalar&) const = default;
};

}  // namespace prunelint
