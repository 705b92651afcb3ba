#pragma once

#include <ostream>

#include "report/style.h"

namespace prunelint {

// Writes the label's source lines, underlined with `mark`, beside a gutter that is `gutter` wide.
void write_excerpt(std::ostream& out, const Label& label, char mark, Ink ink, size_t gutter,
                   const Style& style);

}  // namespace prunelint
