// The one place that starts a program. It reads a repository, and changes nothing in it.
#pragma once

#include <string>

#include "workspace/revision.h"

namespace prunelint {

// A revision of the repository at `root`, with its submodules. One that ends in `...` stands for its merge
// base with HEAD. Throws InputError.
Revision revision_in_git(const std::string& root, const std::string& revision, const Files& files);

bool names_a_commit(const std::string& root, const std::string& name);

}  // namespace prunelint
