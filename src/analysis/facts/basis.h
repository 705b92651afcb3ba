#pragma once

#include <cstdint>

namespace prunelint {

// What a fact rests on. A finding has the weakest basis that it used.
enum class Basis : uint8_t {
  kDeclared,  // DDL, config, a test, or `[tables]`
  kShown,     // the SQL itself, as `DATE(x)` shows that `x` is a time
  kName,      // It gives at most a warning, which says so.
  kUnknown,   // It may or may not be so, which gives a note.
};

}  // namespace prunelint
