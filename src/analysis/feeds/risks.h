// Windows and watermarks that are a risk in themselves.
#pragma once

#include <optional>

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"
#include "analysis/feeds/inputs.h"

namespace prunelint {

// An append whose clock window is longer than the time between two runs: a day, unless a schedule tells.
std::optional<Overlap> find_overlap(const LoadContext& loading, const Inputs& inputs,
                                    const Schedule* schedule);

std::optional<Watermark> find_bare_watermark(const Inputs& inputs, std::string_view target);
// How late the table's rows may arrive, if that is configured or known for its kind.
std::optional<Micros> late_data_of(const Table& table, std::string_view name);

// What a load that resumes from its newest partition should read again.
Micros lookback_for(const Table& source, std::string_view name);

// `window` is the union of those that a statement reads the table with.
std::optional<LateRead> find_late_read(const Read& read, const ValueRange& window);

}  // namespace prunelint
