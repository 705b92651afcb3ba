// Read-only queries that test, on the user's own data, what the text cannot show.
#pragma once

#include <optional>

#include "edits/speller.h"

namespace prunelint {

struct Probe {
  std::string question;
  std::vector<std::string> reading;  // Each line says how to read the result, or what to set.
  std::string sql;                   // It is empty if no query can answer the question.
  bool is_template = false;          // dbt has to render it.
};

// Whether a query can test the condition of this remedy, or find the filter that this read lacks.
bool has_probe(const Remedy& remedy, const Occasion& occasion);

// It needs `has_probe` to hold.
Probe probe_for(const Remedy& remedy, const Occasion& occasion, const ProbeTerms& terms);

}  // namespace prunelint
