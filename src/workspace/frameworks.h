// Finds the frameworks' projects that files belong to, and opens each once.
#pragma once

#include <deque>
#include <map>

#include "frontends/table.h"
#include "workspace/configs.h"

namespace prunelint {

struct OpenFramework {
  const Frontend* frontend;
  std::string absolute;  // This is its root, which ends in a slash.
  std::string shown;
  std::unique_ptr<FrameworkProject> project;
};

// It is not for use by several threads. `like` is a path as the user gave it: a root is shown absolute only
// if that is.
class Frameworks {
 public:
  Frameworks(const Files& files, Configs& configs, const FrameworkOptions& options)
      : files_(files), configs_(configs), options_(options) {}

  // Finds the nearest root at or above an absolute folder, or gives null.
  const OpenFramework* above(const std::string& folder, std::string_view like);
  // Opens the project of a file that a framework has generated. Throws InputError.
  const OpenFramework& described_by(const std::string& path);

 private:
  const OpenFramework* at(const std::string& folder, std::string_view like);
  bool is_root(const std::string& folder, const Frontend& frontend) const;
  const OpenFramework& open(const Frontend& frontend, const std::string& folder, std::string_view like,
                            const std::string& description);

  const Files& files_;
  Configs& configs_;
  const FrameworkOptions& options_;
  std::deque<OpenFramework> opened_;
  std::map<std::string, const OpenFramework*> by_folder_;
};

// Finds the framework that writes its output into a folder of that name, or gives null.
const Frontend* writer_of(std::string_view folder);

}  // namespace prunelint
