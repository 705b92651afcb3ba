// From the paths on a command line to the files to check.
#pragma once

#include <string>
#include <vector>

#include "workspace/parallel.h"
#include "workspace/project.h"

namespace prunelint {

struct Input {
  std::string path;  // as it is shown, and opened
  const Project* project = nullptr;
  bool named = false;   // on the command line, rather than found in a folder
  std::string problem;  // why it cannot be read, if that is known already
};

// Sorted by path, each file once.
std::vector<Input> discover(const std::vector<std::string>& paths, Projects& projects, const Files& files,
                            Workers& workers);

}  // namespace prunelint
