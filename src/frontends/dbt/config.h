// A model's config, with the place where each value is set.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/dbt/model.h"

namespace prunelint::dbt {

class Project;

// The layers are ordered from the weakest to the strongest.
enum class Layer : uint8_t { kFolder, kProjectFile, kProperties, kInline, kManifest };

struct ConfigEntry {
  std::string key;
  jinja::Value value;
  Layer layer = Layer::kInline;
  std::string_view at;  // Where its key is written, or else the tag that called the macro that set it.
  SourcePtr file;

  // These are set for an entry that is written in YAML.
  const DataNode* node = nullptr;
  const DataNode* map = nullptr;
  // For an entry that the model sets, this is the outermost tag that was being rendered.
  std::string_view tag;
  // If the model's own text has the config() call, these are its arguments and this entry's value.
  const jinja::Expr* call = nullptr;
  const jinja::Expr* written = nullptr;
  bool extends = false;  // A version's list or dict adds to that of its model.
};

struct Config {
  std::vector<ConfigEntry> entries;  // The weakest comes first.
  // dbt ignores these, because their key is misspelt, lacks its `+` or stands outside `config:`.
  std::vector<ConfigEntry> strays;
  // Whether a broken file or a missing macro may have set more entries.
  bool in_doubt = false;
  // Whether the predicates depend on a condition that may differ between runs.
  bool predicates_vary = false;

  const ConfigEntry* find(std::string_view key) const;
  // Returns an undefined value if the key is not set.
  const jinja::Value& operator[](std::string_view key) const;
  // The same with a hidden value revealed, which may decide a branch and must never be printed.
  const jinja::Value& decider(std::string_view key) const { return jinja::revealed((*this)[key]); }
  std::string_view word(std::string_view key, std::string_view usual = {}) const;
  bool is_on(std::string_view key) const;

  // Returns the entry `predicates` if it holds any, or else `incremental_predicates`.
  const ConfigEntry* predicates() const;
  void add(ConfigEntry entry);
};

// Whether the key affects the statement that dbt sends. Such keys are rendered for every model.
bool shapes_statement(std::string_view key);
bool is_known_to_dbt(std::string_view key);

bool is_hook(std::string_view key);
// Replaces a hook that cannot be read. The analysis assumes that a template tag may have changed any table.
inline constexpr std::string_view kUnknownHook = "{% hook %}";

// The entries that YAML files give a model, not rendered yet.
Config yaml_config(const Project& project, const Model& model);
// Returns the entries that the root project sets for a package's model, which override the package's own.
std::vector<ConfigEntry> overriding_config(const Project& project, const Model& model);
struct Version {
  std::string name;  // All the versions of a model share it.
  const DataNode* number = nullptr;

  bool is_set() const { return number != nullptr && !number->is_null(); }
};

Version version_of(const Project& project, const Model& model);

// Returns the model's entry in a property file, or a null node if it has none.
const DataNode& properties_of(const Project& project, const Model& model);

// The items of a list, or a lone value as one item. An unknown tail is one more hole.
std::vector<jinja::Value> items_in(const jinja::Value& value);

// Returns part of an entry's value as text whose origins all lie in the entry's file.
DerivedText text_in(const ConfigEntry& entry, const jinja::Value& part);

}  // namespace prunelint::dbt
