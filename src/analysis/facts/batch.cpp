#include "analysis/facts/batch.h"

namespace prunelint {

Micros BatchFilter::shift() const {
  constexpr Micros kShortestMonth = 28 * kDay;
  Micros total = 0;
  if (const End* start = written_start()) {
    for (const Step& step : start->point.steps)
      total += step.kind == Step::Kind::kMonths ? step.amount * kShortestMonth : step.amount;
  }
  return total;
}

}  // namespace prunelint
