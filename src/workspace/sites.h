// Finds the dbt and Dataform projects that files belong to, and opens each once.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "frontends/site.h"

namespace prunelint {

struct OpenSite {
  std::string absolute;  // its root, ending in a slash
  std::string shown;
  std::unique_ptr<Site> site;
};

// Whether a file of this name makes its folder a project's root.
bool marks_a_site(std::string_view name);

// Not for use by several threads. `like` is a path as the user gave it: the root is shown absolute only if it
// is.
class Sites {
 public:
  Sites(const Files& files, const SiteOptions& options) : files_(files), options_(options) {}

  // That of the nearest root at or above an absolute folder; null if there is none.
  const OpenSite* above(const std::string& folder, std::string_view like);
  // For a file that a framework has generated. Throws InputError.
  const OpenSite& described_by(const std::string& path);

 private:
  const OpenSite* at(const std::string& folder, std::string_view like);
  bool is_root(const std::string& folder, bool of_dbt) const;
  const OpenSite& open(const std::string& folder, std::string_view like, bool is_dbt,
                       const std::string& description);

  const Files& files_;
  const SiteOptions& options_;
  std::deque<OpenSite> sites_;
  std::map<std::string, const OpenSite*> by_folder_;
};

}  // namespace prunelint
