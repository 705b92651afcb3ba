#pragma once

#include <vector>

#include "lint/finding.h"

namespace prunelint {

struct FixRound {
  std::vector<TextEdit> edits;  // in order
  size_t fixes = 0;
};

// The fixes of that grade or safer that can be applied together. The rest wait for the next round.
FixRound choose_fixes(const std::vector<Finding>& findings, Safety most_daring);

}  // namespace prunelint
