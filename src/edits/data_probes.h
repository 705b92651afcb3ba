// Read-only queries that test, on the user's own data, the condition of a verdict or the premise of a
// finding.
#pragma once

#include <optional>

#include "analysis/facts/scenarios.h"
#include "edits/probe.h"

namespace prunelint {

// Each gives nothing where the columns are not plain ones of one table.

// How long after its `event` a row gets its `arrival`. `limit` is how long the load waits for it.
std::optional<Probe> lateness_probe(const TimeColumn& event, const TimeColumn& arrival, Micros limit);
std::optional<Probe> agreement_probe(const TimeColumn& one, const TimeColumn& other);
std::optional<Probe> stored_copies_probe(const Read& target, const std::vector<std::string>& key);
// What has become of the stored keys in the input. `column` is the one that a filter tests, if any does.
std::optional<Probe> stale_rows_probe(const Read& target, const Load& load, const LoadInput& input,
                                      std::string_view column);

// All that can be asked of a load and its verdicts.
std::vector<Probe> probes_of(const StatementFacts& statement, const Scenarios& verdicts);

}  // namespace prunelint
