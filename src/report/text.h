// Reports for people.
#pragma once

#include <ostream>

#include "check/results.h"
#include "report/style.h"

namespace prunelint {

// Notes take one line each unless `full_notes` is set.
void write_findings_text(std::ostream& out, const Results& results, const Style& style, bool full_notes);

void write_findings_concise(std::ostream& out, const Results& results);

struct RuleCount {
  std::string_view rule;
  Severity severity;
  size_t count;
};

// The most frequent rule comes first.
std::vector<RuleCount> count_by_rule(const Results& results);
void write_statistics(std::ostream& out, const Results& results, const Style& style);

std::string summary_line(const Results& results, const Style& style);

}  // namespace prunelint
