#include "frontends/dataform/graph.h"

#include <algorithm>
#include <utility>

#include "data/json.h"

namespace prunelint::dataform {
namespace {

bool is_wanted(const std::vector<std::string>& path, std::string_view key) {
  if (path.empty())
    return key == "tables" || key == "operations" || key == "assertions" || key == "graphErrors" ||
           key == "projectConfig";
  return key != "actionDescriptor" && key != "dependencyTargets" && key != "stack";
}

}  // namespace

bool Action::requires_partition_filter() const {
  const DataNode& added = option("additionalOptions")["require_partition_filter"];
  return !option("partitionBy").text.empty() &&
         (option("requirePartitionFilter").truth || same_name(added.text, "true"));
}

bool Action::follows_schema_changes() const {
  const std::string& setting = (*config)["onSchemaChange"].text;
  return !setting.empty() && !same_name(setting, "IGNORE");
}

std::string Action::target() const {
  std::string dotted;
  for (const char* part : {"database", "schema", "name"}) {
    const std::string& text = (*config)["target"][part].text;
    if (!text.empty()) dotted += (dotted.empty() ? "" : ".") + text;
  }
  return dotted;
}

Action::Kind kind_named(std::string_view type) {
  using Kind = Action::Kind;
  if (same_name(type, "incremental")) return Kind::kIncremental;
  if (same_name(type, "table")) return Kind::kTable;
  if (same_name(type, "view")) return Kind::kView;
  // An assertion is a query that writes nothing.
  return type == "operations" || type == "assertion" ? Kind::kOperations : Kind::kOther;
}

std::shared_ptr<const Document> read_compiled_graph(const Files& files, const std::string& path) {
  std::shared_ptr<const Document> graph = read_json(files, path, {is_wanted});
  if (graph->root()["projectConfig"].is_null() && graph->root()["tables"].items.empty() &&
      graph->root()["operations"].items.empty())
    throw InputError(path +
                     ": it is JSON, but not a dbt manifest, the output of `dataform compile --json` or an "
                     "export of scheduled queries");
  return graph;
}

Graph graph_from(const Sources& sources, std::shared_ptr<const Document> compiled) {
  Graph graph;
  graph.is_from_source = false;
  const DataNode& root = graph.documents.emplace_back(std::move(compiled))->root();
  const auto source_of = [&sources](const DataNode& node) {
    std::string relative = node["fileName"].text;
    std::ranges::replace(relative, '\\', '/');
    return &sources.at(relative);
  };
  for (const std::string_view list : {"tables", "operations", "assertions"}) {
    const bool is_table = list == "tables";
    for (const DataNode* node : root[list].items) {
      const std::string& type = (*node)[(*node)["type"].is_null() ? "enumType" : "type"].text;
      graph.actions.push_back({is_table ? kind_named(type) : Action::Kind::kOperations, node, node, nullptr,
                               nullptr, source_of(*node)});
    }
  }
  for (const DataNode* error : root["graphErrors"]["compilationErrors"].items) {
    const Source& source = *source_of(*error);
    graph.failures.push_back({source.relative,
                              source.file,
                              {"Dataform could not compile it: " + excerpt((*error)["message"].text, 200)}});
  }
  return graph;
}

}  // namespace prunelint::dataform
