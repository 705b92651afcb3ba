// What `explain` prints, and an editor shows on hover.
#pragma once

#include <ostream>

#include "check/results.h"
#include "report/style.h"
#include "text/unicode.h"

namespace prunelint {

void write_read(std::ostream& out, const ExplainedRead& read, const Style& style,
                std::string_view indent = {});
// Writes a statement's explanation without its heading.
void write_statement_details(std::ostream& out, const ExplainedStatement& statement, const Style& style);
void write_explanation_text(std::ostream& out, const Results& results, const Style& style);

}  // namespace prunelint
