#include "workspace/starter.h"

#include <set>

#include "data/json.h"
#include "text/format.h"
#include "workspace/framework_run.h"

namespace prunelint {
namespace {

constexpr std::string_view kOptions = R"toml(# exclude = ["legacy/**"]

[rules]
# watermark-scan = "off"

[per_path_ignores]
# "backfills/**" = ["cost"]

# The layout of a table that the project does not declare:
# [tables."raw.events"]
# partition_by = "DATE(event_ts)"
)toml";

}  // namespace

Starter starter_config(Files& files) {
  Configs configs(files, std::nullopt, {});
  const FrameworkOptions options;
  Frameworks frameworks(files, options);
  Workers workers(0);
  std::set<std::string> kinds;
  std::string catalog;
  size_t plain_files = 0;
  for (const Input& input : discover({"."}, configs, frameworks, files, workers).inputs) {
    if (input.framework != nullptr) kinds.insert(formatted("a {} project", input.framework->frontend->name));
    if (tasks_for(input, files)) continue;
    ++plain_files;
    // With a configuration, DDL reaches other files only through `catalog`.
    if (is_catalog(files, input.path)) catalog += formatted("  {},\n", json_string(input.path));
  }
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
