// Read-only queries that test, on the user's own data, what the text cannot show.
#pragma once

#include <optional>

#include "edits/speller.h"

namespace prunelint {

struct Probe {
  std::string question;
  std::vector<std::string> reading;  // Each line says how to read the result, or what to set.
  Runnable script;
};

// A table that demands a filter on its partitions takes this WHERE, which leaves out no row.
std::string demanded_filter(const Read& read, const std::string& column);

// Whether a query can test the condition of this remedy, or find the filter that this read lacks.
bool has_probe(const Remedy& remedy, const FixContext& occasion);

// It needs `has_probe` to hold. The script is one query in the terms of the analysed SQL. `speller` may be
// null.
Probe probe_for(const Remedy& remedy, const FixContext& occasion, const Speller* speller);

}  // namespace prunelint
