// Finds the dbt and Dataform configs that files belong to, and opens each once.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "frontends/framework.h"

namespace prunelint {

struct OpenFramework {
  std::string absolute;  // its root, ending in a slash
  std::string shown;
  std::unique_ptr<FrameworkProject> site;
};

// Whether a file of this name makes its folder a project's root.
bool marks_a_project(std::string_view name);

// Not for use by several threads. `like` is a path as the user gave it: the root is shown absolute only if it
// is.
class Frameworks {
 public:
  Frameworks(const Files& files, const FrameworkOptions& options) : files_(files), options_(options) {}

  // That of the nearest root at or above an absolute folder; null if there is none.
  const OpenFramework* above(const std::string& folder, std::string_view like);
  // For a file that a framework has generated. Throws InputError.
  const OpenFramework& described_by(const std::string& path);

 private:
  const OpenFramework* at(const std::string& folder, std::string_view like);
  bool is_root(const std::string& folder, bool of_dbt) const;
  const OpenFramework& open(const std::string& folder, std::string_view like, bool is_dbt,
                       const std::string& description);

  const Files& files_;
  const FrameworkOptions& options_;
  std::deque<OpenFramework> frameworks_;
  std::map<std::string, const OpenFramework*> by_folder_;
};

}  // namespace prunelint
