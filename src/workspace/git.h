// The one place that starts a program. It reads a repository, and changes nothing in it.
#pragma once

#include <string>

#include "workspace/revision.h"

namespace prunelint {

// How a revision of the repository at `root` differs from its work tree. A revision that ends in `...` stands
// for its merge base with HEAD. Throws InputError.
Differences differences_from_revision(const std::string& root, const std::string& revision);

}  // namespace prunelint
