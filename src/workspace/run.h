// One run over files and folders.
#pragma once

#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/options.h"
#include "check/policy.h"
#include "check/results.h"
#include "frontends/framework.h"
#include "text/files.h"

namespace prunelint {

class Configs;

struct Request {
  enum class Fixing : uint8_t { kNone, kWrite, kDiff };

  std::vector<std::string> paths;  // `-` is standard input.
  std::string stdin_name = "<stdin>";
  InputOrigin stdin_origin =
      InputOrigin::kNamed;  // A shared file that is named stands for the models it affects.
  std::optional<std::string> config;
  std::vector<std::string> catalogs;
  Selection selection;
  AnalysisOptions analysis;
  FrameworkOptions frameworks;
  Fixing fixing = Fixing::kNone;
  Safety most_daring = Safety::kSafe;
  unsigned jobs = 0;
  std::function<void(size_t done, size_t count)> progress;
};

struct RunResults : Results {
  std::optional<std::string> fixed_stdin;
  std::string configured_baseline;  // The configuration of the checked files names it.
  // All that the run built. A process that is about to end need not take the time to free it.
  std::vector<std::shared_ptr<const void>> state;
};

// Throws InputError for a configuration or catalog that cannot be read.
RunResults run(const Request& request, Files& files, std::istream& standard_input);
// These configurations outlast the run.
RunResults run(const Request& request, Files& files, Configs& configs, std::istream& standard_input);

}  // namespace prunelint
