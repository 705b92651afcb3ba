#include "frontends/dbt/manifest.h"

#include <algorithm>

#include "data/json.h"

namespace prunelint::dbt {
namespace {

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// `path` leads to the map that `key` stands in.
bool is_wanted(const std::vector<std::string>& path, std::string_view key) {
  if (path.empty()) return is_among(key, {"metadata", "nodes", "sources", "macros"});
  if (path[0] == "metadata")
    return is_among(key, {"dbt_schema_version", "dbt_version", "adapter_type", "project_name"});
  if (path.size() == 1 && path[0] == "macros")
    return !key.starts_with("macro.dbt.") && !key.starts_with("macro.dbt_bigquery.");
  if (path.size() == 1)
    return is_among(key.substr(0, key.find('.')), {"model", "snapshot", "seed", "source"});
  if (path.size() == 2) {
    return is_among(
        key,
        {"name",          "version",  "latest_version", "resource_type", "package_name", "original_file_path",
         "fqn",           "database", "schema",         "alias",         "identifier",   "source_name",
         "config",        "meta",     "source_meta",    "columns",       "language",     "raw_code",
         "compiled_code", "macro_sql"});
  }
  if (path[2] == "columns" && path.size() == 4) return key == "name" || key == "data_type";
  return path.size() > 3 || path[2] != "config" ||
         !is_among(key, {"docs", "contract", "persist_docs", "quoting", "column_types", "grants", "labels",
                         "packages"});
}

// Compiled code is most of a large manifest, and only stands in for an incremental model's body.
bool drop_unused_code(const std::vector<std::string>& path, DataNode& node) {
  if (path.size() != 2 || path[0] != "nodes" || node["config"]["materialized"].text == "incremental")
    return true;
  if (const DataNode& code = node["compiled_code"]; !code.is_null())
    std::string().swap(const_cast<DataNode&>(code).text);
  return true;
}

}  // namespace

std::shared_ptr<const Document> read_manifest(const Files& files, const std::string& path) {
  return read_json(files, path, {is_wanted, drop_unused_code});
}

std::shared_ptr<const Document> read_manifest_metadata(const Files& files, const std::string& path) {
  const auto keeps = [](const std::vector<std::string>& within, std::string_view key) {
    return !within.empty() || key == "metadata";
  };
  const auto goes_on = [](const std::vector<std::string>& within, DataNode& /*node*/) {
    return within.size() != 1;
  };
  return read_json(files, path, {keeps, goes_on});
}

bool is_manifest(const Files& files, const std::string& path) {
  return read_manifest_metadata(files, path)
             ->root()["metadata"]["dbt_schema_version"]
             .text.find("manifest") != std::string::npos;
}

}  // namespace prunelint::dbt
