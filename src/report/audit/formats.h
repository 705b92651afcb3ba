// One renderer for each format of `audit`, and the words that they share.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "commands/audit/audit.h"
#include "report/style.h"

namespace prunelint::audit {

// Text and HTML show only the first `top` findings and comparisons.
void write_text(std::ostream& out, const Report& report, const Style& style, size_t top);
void write_html(std::ostream& out, const Report& report, size_t top);
void write_json(std::ostream& out, const Report& report);
// If the report has a split date, this writes the comparisons instead of the findings.
void write_csv(std::ostream& out, const Report& report);

std::string describe(const history::Producer& producer);
std::string describe(const std::vector<history::Producer>& producers);
std::string describe_slots(int64_t milliseconds);
// Returns text such as "4 TB a run over 12 runs".
std::string describe(const Comparison::Side& side);
// Returns text such as "-99%", or nothing unless both sides have runs.
std::string describe_change(const Comparison& comparison);
std::vector<std::pair<std::string_view, std::string>> details_of(const RecurringJob& job,
                                                                 const Pricing& pricing);
std::vector<std::string> summary_of(const Report& report, size_t top);

}  // namespace prunelint::audit
