// What a change hides from the check. Both sides are checked with today's settings, so no finding shows it.
#pragma once

#include <vector>

#include "check/results.h"
#include "workspace/configs.h"
#include "workspace/revision.h"

namespace prunelint {

std::vector<Loosening> loosened_settings(const Revision& revision, const Files& files, const Configs& configs,
                                         const ResolvedConfig& config);
// The files of the base that a .gitignore or a .dbtignore has come to list.
std::vector<Loosening> newly_ignored(const Revision& revision, const Files& files);

}  // namespace prunelint
