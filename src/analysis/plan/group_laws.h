// What a batch filter needs of a step that takes rows together: a group, a dedup or a window function.
#pragma once

#include "analysis/plan/wholeness.h"

namespace prunelint::plan {

struct GroupLaws {
  Context& context;
  const Plan& plan;
  const BatchTest& test;
  const Write& write;
  BatchFilter& filter;  // It gets what is found.

  // The step sees only the batch.
  void apply_above(const Node& step) const;
  // The step sees every row, and the filter picks among its results.
  void apply_below(const Node& step) const;
};

// The steps whose results change as rows are added, where the write does not follow that.
std::vector<Split> splits_without_filter(Context& context, const Plan& plan, const Write& write);

// How far back a window function's frame reaches, if each row is a day. It is 0 where that is not known.
Micros frame_length(Context& context, const Node& step);

}  // namespace prunelint::plan
