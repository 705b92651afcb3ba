// Tries a statement about terms at the edges: where each of its conditions turns, for each type that the
// text leaves open, on days when months end or clocks change, and with NULL.
#pragma once

#include "verify/term.h"

namespace prunelint::verify {

struct Obligation {
  enum class Kind : uint8_t {
    kWellTyped,    // The goal is valid wherever the rest is.
    kImplied,      // The goal is true for each row that may meet the premises.
    kNotRefuted,   // The goal is false for no such row.
    kSameRows,     // The goal and the old condition are true for the same rows.
    kSameOutcome,  // They are also false for the same rows.
  };

  Kind kind;
  const Term* goal;
  const Term* old = nullptr;
  std::vector<const Term*> premises;
  size_t statement = 0;
  bool clock_may_move = false;  // Earlier statements may have read the clock up to an hour before this one.
  bool ends_at_clock = false;   // No row is dated after the clock.
};

enum class Outcome : uint8_t {
  kFails,
  kUntried,  // No row met the premises.
  kHolds,
};

Outcome try_at_edges(const Obligation& obligation);

}  // namespace prunelint::verify
