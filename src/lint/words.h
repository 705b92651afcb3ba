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
// "about 4 TB ($22.74) a run"
std::string describe_run(const ByteRange& bytes, const Pricing& pricing);
// The same, and "$682 a month at 30 runs".
std::string describe_price(const ByteRange& bytes, const Pricing& pricing);
// The export that gives it.
std::string_view describe(ReadCost::Lack lack);
// "7.2 GB to 4 TB a run", and what would narrow that. It is empty for an exact figure.
std::string describe_range(const ReadCost& cost);

}  // namespace prunelint
