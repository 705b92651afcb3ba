// Whether a batch filter takes the groups of some keys whole: it does if it is a function of those keys.
#pragma once

#include <optional>

#include "analysis/plan/batch.h"

namespace prunelint::plan {

struct Grouping {
  Terms keys;
  const Node* step = nullptr;              // It is null for what the write takes together.
  TimeUnit unit = TimeUnit::kMicrosecond;  // A partition is such a period of its column.
};

// It gives nothing if the groups are whole. Of the split it sets the cause and the time.
std::optional<Split> split_of(Context& context, const Plan& plan, const BatchTest& test,
                              const Grouping& groups);

// The filter's window in the terms of another time, where that is made from the same column.
std::optional<Stretch> window_on(Context& context, const BatchTest& test, const Term& time);

}  // namespace prunelint::plan
