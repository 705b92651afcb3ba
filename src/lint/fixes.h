#pragma once

#include <vector>

#include "lint/finding.h"

namespace prunelint {

struct FixRound {
  SourcePtr file;
  std::vector<TextEdit> edits;  // in order
  size_t fixes = 0;
};

// For each file, the fixes of that grade or safer that can be applied together. The rest wait for the next
// round.
std::vector<FixRound> choose_fixes(const std::vector<Finding>& findings, Safety most_daring);

}  // namespace prunelint
