// Windows in plain words.
#pragma once

#include <string>

#include "analysis/values/window.h"

namespace prunelint {

// "3 days before today", "2026-03-01", "the newest `day` in `mart.clicks`".
std::string describe(const Point& point);

// "from 3 days before today onward", "on 2026-03-01".
std::string describe(const Window& window);

}  // namespace prunelint
