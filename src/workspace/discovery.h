// From the paths on a command line to the files to check.
#pragma once

#include <string>
#include <vector>

#include "workspace/parallel.h"
#include "workspace/configs.h"
#include "workspace/frameworks.h"

namespace prunelint {

struct Input {
  std::string path;  // as it is shown, and opened
  const ResolvedConfig* project = nullptr;
  InputOrigin origin = InputOrigin::kWithFolder;
  std::string problem;  // why it cannot be read, if that is known already
  const OpenFramework* site = nullptr;
  bool describes_project = false;  // it describes a project, as dbt's manifest does
  bool is_schedules = false;   // an export of scheduled queries
  bool from_stdin = false;
};

struct Discovery {
  std::vector<Input> inputs;  // sorted by path, each file once
  std::vector<std::string> errors;
};

// By its extension. YAML and JavaScript count only in a project, which is not known yet.
bool is_input(std::string_view name);

Discovery discover(const std::vector<std::string>& paths, Configs& configs, Frameworks& frameworks,
                   const Files& files, Workers& workers);

}  // namespace prunelint
