#include "workspace/starter.h"

#include <algorithm>
#include <set>

#include "data/json.h"
#include "text/format.h"
#include "text/glob.h"
#include "workspace/dialects.h"
#include "workspace/framework_run.h"

namespace prunelint {
namespace {

constexpr std::string_view kOptions = R"toml(# exclude = ["legacy/**"]
# dialect = "bigquery"
# target = "prod"
# baseline = "prunelint-baseline.json"

[rules]
# watermark-scan = "off"

[per_path_ignores]
# "backfills/**" = ["cost"]

# The layout of a table that the project does not declare:
# [tables."raw.events"]
# partition_by = "DATE(event_ts)"
)toml";

constexpr std::string_view kMetadata = "/metadata.yaml";

// The files below a folder that end so, if most of them declare tables and all can stand in a catalog.
std::vector<std::string> worth_a_glob(const std::string& folder, std::string_view ending,
                                      const std::set<std::string>& declaring, Files& files) {
  constexpr ptrdiff_t kFewFiles = 3;
  std::vector<std::string> paths;
  for (const std::string& below : files.files_below(folder, Files::Hidden::kInclude)) {
    if (("/" + below).ends_with(ending)) paths.push_back(folder + below);
  }
  const ptrdiff_t useful = std::ranges::count_if(
      paths, [&declaring](const std::string& path) { return declaring.contains(path); });
  const bool pays = ending == kMetadata || (useful > kFewFiles && 2 * useful >= std::ssize(paths));
  return pays && std::ranges::all_of(paths,
                                     [&](const std::string& path) {
                                       return declaring.contains(path) || is_readable_catalog(files, path);
                                     })
             ? paths
             : std::vector<std::string>();
}

// Takes the widest glob for each file, and its own name where there is none.
std::vector<std::string> patterns_for(std::set<std::string> declaring, Files& files) {
  std::vector<std::string> patterns;
  std::set<std::string> tried;
  while (!declaring.empty()) {
    const std::string path = *declaring.begin();
    std::string pattern = path;
    for (size_t slash = path.find('/'); slash != std::string::npos && pattern == path;
         slash = path.find('/', slash + 1)) {
      const std::string folder = path.substr(0, slash + 1);
      for (const std::string& ending :
           {path.substr(path.rfind(path.ends_with(kMetadata) ? '/' : '.')), path.substr(path.rfind('/'))}) {
        const std::string glob = formatted("{}**{}{}", folder, ending.starts_with('/') ? "" : "/*", ending);
        if (pattern != path || is_glob(folder) || !tried.insert(glob).second) continue;
        for (const std::string& covered : worth_a_glob(folder, ending, declaring, files)) {
          declaring.erase(covered);
          pattern = glob;
        }
      }
    }
    declaring.erase(path);
    patterns.push_back(std::move(pattern));
  }
  return patterns;
}

}  // namespace

Starter starter_config(Files& files) {
  Configs configs(files, std::nullopt, {});
  const FrameworkOptions options;
  Frameworks frameworks(files, configs, options);
  Workers workers(0);
  const Dialects dialects(files);
  std::set<std::string> kinds;
  std::set<std::string> declaring;
  size_t plain_files = 0;
  for (const Input& input : discover({"."}, configs, frameworks, files, workers).inputs) {
    if (input.framework != nullptr) kinds.insert(formatted("a {} project", input.framework->frontend->name));
    if (input.path.ends_with(kMetadata) && input.problem.empty() &&
        files.read(input.path).find("_partitioning") != std::string::npos)
      declaring.insert(input.path);
    if (tasks_for(input, files)) continue;
    ++plain_files;
    // With a configuration, DDL reaches other files only through `catalog`.
    if (is_catalog(files, input.path) &&
        (input.frontend != frontends().data() ||
         !dialects.why_foreign(*files.source(input.path), *input.config, false)))
      declaring.insert(input.path);
  }
  std::string catalog;
  for (const std::string& pattern : patterns_for(std::move(declaring), files))
    catalog += formatted("  {},\n", json_string(pattern));
  Starter starter;
  for (const std::string& kind : kinds) starter.found += kind + " and ";
  starter.found += counted(plain_files, kinds.empty() ? "SQL file" : "other SQL file");
  starter.config = "# prunelint's configuration. `prunelint rule` lists the rules.\n\n";
  if (!catalog.empty())
    starter.config += "# The files whose DDL gives the tables' layouts.\ncatalog = [\n" + catalog + "]\n";
  starter.config += kOptions;
  return starter;
}

}  // namespace prunelint
