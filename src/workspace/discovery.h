// From the paths on a command line to the files to check.
#pragma once

#include <string>
#include <vector>

#include "workspace/configs.h"
#include "workspace/frameworks.h"
#include "workspace/parallel.h"

namespace prunelint {

struct Input {
  std::string path;  // It is shown and opened under this path.
  const ResolvedConfig* config = nullptr;
  InputOrigin origin = InputOrigin::kWithFolder;
  std::string problem;  // It says why the file cannot be read, if that is known already.
  const OpenFramework* framework = nullptr;
  bool describes_project = false;  // it describes a config, as dbt's manifest does
  const Frontend* frontend = nullptr;
  bool from_stdin = false;
};

struct Discovery {
  std::vector<Input> inputs;  // They are sorted by path, and each file comes once.
  std::vector<std::string> errors;
};

// Whether the extension alone makes it an input. Some count only in a project, which is not known yet.
bool is_input(std::string_view name);
// The frontend for a file that was asked for by name.
const Frontend& frontend_of_named(const std::string& path, const Files& files);

Discovery discover(const std::vector<std::string>& paths, Configs& configs, Frameworks& frameworks,
                   const Files& files, Workers& workers);

}  // namespace prunelint
