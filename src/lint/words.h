// Windows and prices in plain words.
#pragma once

#include <string>

#include "analysis/cost/billing.h"
#include "analysis/values/window.h"

namespace prunelint {

// "3 days before today", "2026-03-01", "the newest `day` in `mart.clicks`".
std::string describe(const Point& point);

// "from 3 days before today onward", "on 2026-03-01".
std::string describe(const ValueRange& window);

// "the last 3 days", "yesterday". It is empty for a window that has no such short name.
std::string describe_briefly(const ValueRange& window);
// "$22.74", "$0.002", "$1,364".
std::string describe_dollars(double dollars);
// "7.2 GB to 4 TB ($0.04 to $22.74) a run"
std::string describe_run(const ByteRange& bytes, const Pricing& pricing);
// The same, and "$1.23 to $682 a month at 30 runs".
std::string describe_price(const ByteRange& bytes, const Pricing& pricing);

}  // namespace prunelint
