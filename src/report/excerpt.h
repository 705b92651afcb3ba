#pragma once

#include <ostream>

#include "report/style.h"

namespace prunelint {

// The source lines of a label, underlined with `mark`, beside a gutter of that width.
void write_excerpt(std::ostream& out, const Label& label, char mark, Ink ink, size_t gutter,
                   const Style& style);

}  // namespace prunelint
