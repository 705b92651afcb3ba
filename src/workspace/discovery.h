// From the paths on a command line to the files to check.
#pragma once

#include <string>
#include <vector>

#include "workspace/parallel.h"
#include "workspace/project.h"
#include "workspace/sites.h"

namespace prunelint {

struct Input {
  std::string path;  // as it is shown, and opened
  const Project* project = nullptr;
  Arrival arrival = Arrival::kWithFolder;
  std::string problem;  // why it cannot be read, if that is known already
  const OpenSite* site = nullptr;
  bool is_whole_site = false;  // it describes a project, as dbt's manifest does
  bool is_schedules = false;   // an export of scheduled queries
  bool from_stdin = false;
};

struct Discovery {
  std::vector<Input> inputs;  // sorted by path, each file once
  std::vector<std::string> errors;
};

// By its extension. YAML and JavaScript count only in a project, which is not known yet.
bool is_input(std::string_view name);

Discovery discover(const std::vector<std::string>& paths, Projects& projects, Sites& sites,
                   const Files& files, Workers& workers);

}  // namespace prunelint
