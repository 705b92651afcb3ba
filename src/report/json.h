// Reports for programs. docs/output.md describes the fields.
#pragma once

#include <ostream>

#include "check/results.h"

namespace prunelint {

void write_findings_json(std::ostream& out, const Results& results, bool with_statistics = false);
void write_explanation_json(std::ostream& out, const Results& results);

}  // namespace prunelint
