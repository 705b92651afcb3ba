// A model's config, with the place where each value is set.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/dbt/model.h"

namespace prunelint::dbt {

class Project;

// From the weakest to the strongest.
enum class Layer : uint8_t { kFolder, kProjectFile, kProperties, kInline, kManifest };

struct ConfigEntry {
  std::string key;
  jinja::Value value;
  Layer layer = Layer::kInline;
  std::string_view at;  // its key, or else the tag that called the macro that set it
  SourcePtr file;

  // In YAML.
  const DataNode* node = nullptr;
  const DataNode* map = nullptr;
  // In the model: the outermost tag that was being rendered.
  std::string_view tag;
  // Where they are written in the model itself: the arguments of its config(), and the value among them.
  const jinja::Expr* call = nullptr;
  const jinja::Expr* written = nullptr;
};

struct Config {
  std::vector<ConfigEntry> entries;  // in the order of strength
  // Predicates that dbt passes over: under a misspelt key, or outside `config:`.
  std::vector<ConfigEntry> strays;
  // A broken file or a missing macro may have set more.
  bool in_doubt = false;
  // A condition that another run may take otherwise has a say in the predicates.
  bool predicates_vary = false;

  const ConfigEntry* find(std::string_view key) const;
  // Undefined if it is not set. Hidden values are revealed, so it is not for output.
  const jinja::Value& operator[](std::string_view key) const;
  std::string_view word(std::string_view key, std::string_view usual = {}) const;
  bool is_on(std::string_view key) const;

  // `predicates` if it holds any, else `incremental_predicates`.
  const ConfigEntry* predicates() const;
  void add(ConfigEntry entry);
};

// The keys that shape the statement, and so are rendered for every model.
bool shapes_statement(std::string_view key);

bool is_hook(std::string_view key);
// Stands for a hook that cannot be read. The analysis takes a tag for anything that may have changed a table.
inline constexpr std::string_view kUnknownHook = "{% hook %}";

// The entries that YAML files give a model, not rendered yet.
Config yaml_config(const Project& project, const Model& model);
// Those of the project that beat all of a package's own.
std::vector<ConfigEntry> overriding_config(const Project& project, const Model& model);
// Its entry in a property file; a null node if there is none.
const DataNode& properties_of(const Project& project, const Model& model);

// The items of a list, or a lone value as one item. An unknown tail is one more hole.
std::vector<jinja::Value> items_in(const jinja::Value& value);

// A part of an entry's value as text, all of which can be traced to the entry's file.
DerivedText text_in(const ConfigEntry& entry, const jinja::Value& part);

}  // namespace prunelint::dbt
