// A model's name on the command line stands for its file.
#pragma once

#include <string>
#include <vector>

#include "workspace/configs.h"
#include "workspace/run.h"

namespace prunelint {

// The request's paths, with a file in the place of each name of a dbt model or a Dataform action. Throws
// InputError if there is a project, and it has no such model or several.
std::vector<std::string> paths_for(const Request& request, Files& files, Configs& configs);

}  // namespace prunelint
