#include <algorithm>

#include "frontends/dbt/config.h"
#include "frontends/dbt/frontend.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/project.h"
#include "frontends/framework.h"

namespace prunelint::dbt {
namespace {

// Returns the name that callers use, which has no dispatch prefix.
std::string called_name(std::string_view macro) {
  const bool has_prefix = macro.starts_with("default__") || macro.starts_with("bigquery__");
  return std::string(has_prefix ? macro.substr(macro.find("__") + 2) : macro);
}

// Whether dbt calls the macro implicitly, so that any model may depend on it.
bool is_dbts_own(const jinja::Node& node) {
  const std::string name = called_name(node.name);
  return node.keyword == "materialization" || (name.starts_with("generate_") && name.ends_with("_name")) ||
         name.ends_with("merge_sql") || name.starts_with("bq_");
}

bool node_mentions(const DataNode& node, const Words& words) {
  const auto has_it = [&words](const DataNode* item) {
    return mentions_any(item->text, words) || mentions_any((*item)["sql"].text, words);
  };
  return has_it(&node) || std::ranges::any_of(node.items, has_it);
}

// Returns the models that mention one of the words, or read such a model through views.
std::vector<const Model*> mentioning(const Project& project, Words words) {
  std::vector<const Model*> found;
  std::vector<const Model*> rest = project.own_models();
  while (!words.empty()) {
    Words views;
    std::erase_if(rest, [&](const Model* model) {
      const auto is_in_hook = [&words](const ConfigEntry& entry) {
        return is_hook(entry.key) && node_mentions(*entry.node, words);
      };
      if (!mentions_any(project.text_of(*model).file->text(), words) &&
          std::ranges::none_of(yaml_config(project, *model).entries, is_in_hook))
        return false;
      found.push_back(model);
      if (identity_of(project, *model).view != nullptr) views.insert(model->name);
      return true;
    });
    words = std::move(views);
  }
  return found;
}

}  // namespace

std::vector<const Model*> affected_by_macros(const Project& project, const std::string& path) {
  const Macros& own = project.macros(project.own());
  Words words;
  for (const jinja::Node* node : own.definitions(path)) {
    if (is_dbts_own(*node)) return project.own_models();
    words.insert(called_name(node->name));
  }
  const std::vector<const jinja::Node*> all = own.definitions({});
  for (size_t known = 0; known != words.size();) {
    known = words.size();
    for (const jinja::Node* node : all) {
      if (mentions_any(node->source, words)) words.insert(called_name(node->name));
    }
    for (const auto& [name, value] : project.own().settings->root()["vars"].entries) {
      if (node_mentions(*value, words)) words.insert(name->text);
    }
  }
  return mentioning(project, std::move(words));
}

std::vector<const Model*> affected_by_properties(const Project& project, const Document& properties) {
  Words tables;
  for (const DataNode* source : properties.root()["sources"].items) {
    for (const DataNode* table : (*source)["tables"].items) tables.insert((*table)["name"].text);
  }
  std::vector<const Model*> models = mentioning(project, std::move(tables));
  Words listed;
  for (const char* section : {"models", "snapshots"}) {
    for (const DataNode* entry : properties.root()[section].items) listed.insert((*entry)["name"].text);
  }
  for (const Model* model : listed.empty() ? std::vector<const Model*>() : project.own_models()) {
    if (listed.contains(model->name) || listed.contains(model->name.substr(0, model->name.rfind("_v"))))
      models.push_back(model);
  }
  return models;
}

}  // namespace prunelint::dbt
