#pragma once

#include <optional>

#include "analysis/facts/usage.h"
#include "analysis/values/window.h"
#include "catalog/table.h"

namespace prunelint {

// Returns the share of the table that the window covers, or nothing if that cannot be counted.
std::optional<Coverage> coverage_of(const Window& window, const Table& table, Micros now);
std::optional<Coverage> coverage_since(Micros start, const Table& table, Micros now);

}  // namespace prunelint
