// Reports for people.
#pragma once

#include <ostream>

#include "report/style.h"
#include "workspace/results.h"

namespace prunelint {

// Notes take one line each unless `full_notes` is set.
void write_findings_text(std::ostream& out, const Results& results, const Style& style, bool full_notes);

void write_explanation_text(std::ostream& out, const Results& results, const Style& style);

}  // namespace prunelint
