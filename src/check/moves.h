#pragma once

#include <vector>

#include "check/changed_files.h"

namespace prunelint {

// Pairs each file that is gone with the new one that is most like it, if any is like enough.
std::vector<ChangedFile> moves_between(const std::vector<SourcePtr>& gone,
                                       const std::vector<SourcePtr>& added);

}  // namespace prunelint
