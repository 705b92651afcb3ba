#include "workspace/model_names.h"

#include <optional>
#include <set>

#include "text/format.h"
#include "workspace/discovery.h"
#include "workspace/fence.h"

namespace prunelint {
namespace {

// `orders.sql` and `marts/orders` are paths, even if nothing is there.
bool may_name_a_model(const std::string& argument, const Files& files) {
  return !argument.empty() && argument != "-" && argument.find('/') == std::string::npos &&
         frontend_for(argument) == nullptr && !files.exists(argument) && !files.is_link(argument);
}

class ModelSearch {
 public:
  ModelSearch(const Request& request, Files& files, Configs& configs)
      : request_(request),
        files_(files, {"."}),
        configs_(configs),
        frameworks_(files_, configs, request.frameworks) {}

  std::string path_for(const std::string& name) {
    std::set<std::string> paths;
    const auto look_in = [&](const OpenFramework& framework) {
      for (const std::string& relative : framework.project->files_defining(name))
        paths.insert(shown_path(absolute_path(framework.absolute + relative)));
    };
    const OpenFramework* around = frameworks_.above(absolute_path("."), ".");
    if (around != nullptr) look_in(*around);
    if (paths.empty()) {
      for (const OpenFramework* framework : projects_below()) look_in(*framework);
    }
    if (paths.size() > 1)
      throw InputError(formatted("{}: several files define a model of that name, so give one of them: {}",
                                 name, joined({paths.begin(), paths.end()}, ", ")));
    if (paths.empty() && (around != nullptr || !projects_below().empty()))
      throw InputError(name + ": there is no such file or folder, and no model or action of that name");
    return paths.empty() ? name : *paths.begin();
  }

 private:
  const std::set<const OpenFramework*>& projects_below() {
    if (below_) return *below_;
    below_.emplace();
    Workers workers(request_.jobs);
    for (const Input& input : discover({"."}, configs_, frameworks_, files_, workers).inputs) {
      if (input.framework != nullptr) below_->insert(input.framework);
    }
    return *below_;
  }

  const Request& request_;
  FencedFiles files_;
  Configs& configs_;
  Frameworks frameworks_;
  std::optional<std::set<const OpenFramework*>> below_;
};

}  // namespace

std::vector<std::string> paths_for(const Request& request, Files& files, Configs& configs) {
  std::vector<std::string> paths = request.paths;
  std::optional<ModelSearch> search;
  for (std::string& path : paths) {
    if (!may_name_a_model(path, files)) continue;
    if (!search) search.emplace(request, files, configs);
    path = search->path_for(path);
  }
  return paths;
}

}  // namespace prunelint
