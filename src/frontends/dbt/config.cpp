#include "frontends/dbt/config.h"

#include <algorithm>
#include <array>

#include "frontends/dbt/project.h"
#include "frontends/jinja/spelling.h"
#include "frontends/key_setting.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

constexpr auto kShapingKeys = std::to_array<std::string_view>({"enabled",
                                                               "materialized",
                                                               "incremental_strategy",
                                                               "unique_key",
                                                               "partition_by",
                                                               "partitions",
                                                               "predicates",
                                                               "incremental_predicates",
                                                               "require_partition_filter",
                                                               "cluster_by",
                                                               "on_schema_change",
                                                               "sql_header",
                                                               "full_refresh",
                                                               "event_time",
                                                               "batch_size",
                                                               "pre-hook",
                                                               "post-hook",
                                                               "alias",
                                                               "schema",
                                                               "database",
                                                               "target_schema",
                                                               "target_database"});

constexpr auto kOtherKeys = std::to_array<std::string_view>(
    {"access", "begin", "concurrent_batches", "contract", "description", "docs", "grant_access_to", "grants",
     "group", "hours_to_expiration", "kms_key_name", "labels", "labels_from_meta", "lookback",
     "merge_exclude_columns", "merge_update_columns", "meta", "partition_expiration_days", "persist_docs",
     "quoting", "tags",
     // Packages for several warehouses set these for the others.
     "dist", "sort", "file_format", "transient", "check_cols", "hard_deletes", "invalidate_hard_deletes",
     "relation", "strategy", "updated_at"});

constexpr auto kDbtWords = std::to_array<std::string_view>(
    {"view", "table", "incremental", "ephemeral", "snapshot", "materialized_view", "merge",
     "insert_overwrite", "microbatch", "ignore", "hour", "day", "month", "year", "false"});

constexpr auto kSynonyms =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"pre_hook", "pre-hook"},
                                                                  {"post_hook", "post-hook"},
                                                                  {"dataset", "schema"},
                                                                  {"project", "database"},
                                                                  {"target_dataset", "target_schema"},
                                                                  {"target_project", "target_database"}});

std::string_view section_of(const Model& model) {
  if (model.kind == Model::Kind::kSeed) return "seeds";
  return model.kind == Model::Kind::kSnapshot ? "snapshots" : "models";
}

bool is_misspelt_predicates(std::string_view key) {
  std::string letters = lower_case(key);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  return !shapes_statement(key) &&
         (letters == "predicate" ||
          (letters.starts_with("incr") && letters.find("pred") != std::string::npos && letters.size() <= 22));
}

void add_map(const DataNode& map, Layer layer, const SourcePtr& file, Config& config) {
  for (const auto& [key, value] : map.entries) {
    const bool marked = key->text.starts_with('+');
    const std::string name(trim(std::string_view(key->text).substr(marked ? 1 : 0)));
    // Without its `+`, a map in dbt_project.yml is a folder.
    const bool is_folder =
        layer <= Layer::kProjectFile && !marked && value->kind == DataNode::Kind::kMap && name != "meta";
    const ConfigEntry entry{name, {}, layer, key->source, file, value, &map};
    if (!is_folder) config.add(entry);
    if (is_folder && name == "partition_by") config.strays.push_back(entry);
  }
}

// The entry of a model, and within it that of its version.
std::pair<Properties::Entry, const DataNode*> find_properties(const Project& project, const Model& model) {
  const Properties& properties = project.properties(*model.package);
  Properties::Entry entry = properties.find(section_of(model), model.name);
  const size_t suffix = model.name.rfind("_v");
  if (entry.node == nullptr && suffix != std::string::npos)
    entry = properties.find("models", std::string_view(model.name).substr(0, suffix));
  if (entry.node == nullptr && model.kind != Model::Kind::kSnapshot) entry = properties.defining(model.name);
  if (entry.node == nullptr) return {};
  const std::string& name = (*entry.node)["name"].text;
  for (const DataNode* version : (*entry.node)["versions"].items) {
    const std::string& file = (*version)["defined_in"].text;
    if (model.name == (file.empty() ? name + "_v" + (*version)["v"].text : file)) return {entry, version};
  }
  // The file of the latest version need not have a suffix.
  return name == model.name ? std::pair(entry, latest_version(*entry.node))
                            : std::pair<Properties::Entry, const DataNode*>();
}

void add_project_file(const Project& project, const Package& owner, const Model& model, Config& config) {
  const auto add_folder = [&](const DataNode& folder) {
    if (folder.entries.empty()) return;
    const Config& shared = project.folder_configs.get(&folder, [&] {
      Config own;
      add_map(folder, Layer::kFolder, owner.settings->file, own);
      return own;
    });
    std::ranges::copy(shared.entries, std::back_inserter(config.entries));
    std::ranges::copy(shared.strays, std::back_inserter(config.strays));
  };
  const DataNode* level = &owner.settings->root()[section_of(model)];
  add_folder(*level);
  level = &(*level)[model.package->name];
  add_folder(*level);
  for (const std::string& folder : model.folders) {
    level = &(*level)[folder];
    add_folder(*level);
  }
  if (const auto [entry, version] = model.package->has_source()
                                        ? find_properties(project, model)
                                        : std::pair<Properties::Entry, const DataNode*>();
      version != nullptr) {
    level = &(*level)[(*entry.node)["name"].text];
    add_folder(*level);
    add_map((*level)["v" + (*version)["v"].text], Layer::kProjectFile, owner.settings->file, config);
    return;
  }
  // A folder with the same name as the model shares this entry with it.
  const DataNode& own = (*level)[model.name];
  const bool is_shared =
      !own.is_null() &&
      project.files.store.exists(model.package->root + model.path.substr(0, model.path.rfind('.')));
  add_map(own, is_shared ? Layer::kFolder : Layer::kProjectFile, owner.settings->file, config);
}

}  // namespace

const ConfigEntry* Config::find(std::string_view key) const {
  const auto found = std::find_if(entries.rbegin(), entries.rend(), [key](const ConfigEntry& entry) {
    // Only in dbt_project.yml does an empty `unique_key` clear an inherited one.
    return entry.key == key &&
           (key != "unique_key" || !entry.value.is_none() || entry.layer <= Layer::kProjectFile);
  });
  return found == entries.rend() ? nullptr : &*found;
}

const Value& Config::operator[](std::string_view key) const {
  static const Value kUnset;
  const ConfigEntry* entry = find(key);
  return entry != nullptr ? entry->value : kUnset;
}

std::string_view Config::word(std::string_view key, std::string_view usual) const {
  const std::string_view text = trim(decider(key).characters());
  // A hidden value decides only as one of dbt's own words, which tell nothing of the environment.
  if ((*this)[key].unknown() != nullptr && !text.empty() &&
      std::ranges::count(kDbtWords, lower_case(text)) == 0)
    return "other";
  return text.empty() ? usual : text;
}

bool Config::is_on(std::string_view key) const {
  const Value& value = decider(key);
  return value.unknown() == nullptr && jinja::is_truthy(value) && !same_name(word(key), "false");
}

const ConfigEntry* Config::predicates() const {
  const ConfigEntry* alias = find("predicates");
  return alias != nullptr && !items_in(alias->value).empty() ? alias : find("incremental_predicates");
}

void Config::add(ConfigEntry entry) {
  const auto* synonym =
      std::ranges::find(kSynonyms, entry.key, &std::pair<std::string_view, std::string_view>::first);
  if (synonym != kSynonyms.end()) entry.key = synonym->second;
  (is_misspelt_predicates(entry.key) ? strays : entries).push_back(std::move(entry));
}

bool shapes_statement(std::string_view key) {
  return std::ranges::find(kShapingKeys, key) != kShapingKeys.end();
}

bool is_known_to_dbt(std::string_view key) {
  return shapes_statement(key) || std::ranges::count(kOtherKeys, key) > 0;
}

bool is_hook(std::string_view key) { return key == "pre-hook" || key == "post-hook"; }

DerivedText text_in(const ConfigEntry& entry, const Value& part) {
  return jinja::text_of(part).anchored(entry.file->text(), entry.at);
}

Config yaml_config(const Project& project, const Model& model) {
  Config config;
  if (!model.package->has_source()) return config;
  add_project_file(project, *model.package, model, config);
  config.in_doubt = may_hide_config(*model.package->settings) ||
                    project.properties(*model.package).is_in_doubt(section_of(model), model.name);
  const auto [entry, version] = find_properties(project, model);
  if (entry.node == nullptr) return config;
  for (const auto& [key, value] : entry.node->entries) {
    const bool is_predicates = key->text == "predicates" || key->text == "incremental_predicates";
    if (is_predicates || resembles_unique_key(key->text))
      config.strays.push_back({key->text, {}, Layer::kProperties, key->source, entry.file, value});
    if (key->text == "meta" || key->text == "relation")
      config.add({key->text, {}, Layer::kProperties, key->source, entry.file, value});
  }
  // Config that all versions share must not be edited on behalf of one of them.
  const bool versioned = !(*entry.node)["versions"].items.empty();
  const size_t first = config.entries.size();
  add_map((*entry.node)["config"], Layer::kProperties, entry.file, config);
  for (size_t i = first; versioned && i < config.entries.size(); ++i) config.entries[i].map = nullptr;
  if (version == nullptr) return config;
  Config own;
  add_map((*version)["config"], Layer::kProperties, entry.file, own);
  for (ConfigEntry& each : own.entries) {
    const auto shared = std::ranges::find(config.entries.begin() + static_cast<ptrdiff_t>(first),
                                          config.entries.end(), each.key, &ConfigEntry::key);
    each.extends = shared != config.entries.end() && shared->node->kind == each.node->kind &&
                   (each.node->kind == DataNode::Kind::kList || each.node->kind == DataNode::Kind::kMap);
    if (shared != config.entries.end() && !each.extends) config.entries.erase(shared);
    config.entries.push_back(std::move(each));
  }
  std::ranges::move(own.strays, std::back_inserter(config.strays));
  return config;
}

std::vector<ConfigEntry> overriding_config(const Project& project, const Model& model) {
  Config config;
  if (model.package != &project.own()) add_project_file(project, project.own(), model, config);
  return std::move(config.entries);
}

Version version_of(const Project& project, const Model& model) {
  if (!model.package->has_source()) return {(*model.listed)["name"].text, &(*model.listed)["version"]};
  const auto [entry, version] = find_properties(project, model);
  return version != nullptr ? Version{(*entry.node)["name"].text, &(*version)["v"]} : Version{model.name};
}

const DataNode& properties_of(const Project& project, const Model& model) {
  static const DataNode kNone;
  if (!model.package->has_source()) return *model.listed;
  const DataNode* node = find_properties(project, model).first.node;
  return node != nullptr ? *node : kNone;
}

std::vector<Value> items_in(const Value& value) {
  if (value.list() == nullptr) {
    const bool is_empty = value.unknown() == nullptr && !jinja::is_truthy(value);
    return is_empty ? std::vector<Value>() : std::vector{value};
  }
  std::vector<Value> items = value.list()->items;
  if (!value.list()->tail.empty()) items.push_back(Value::hole(value.list()->tail));
  return items;
}

}  // namespace prunelint::dbt
