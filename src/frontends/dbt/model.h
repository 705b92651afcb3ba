#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontends/dbt/package.h"
#include "frontends/dbt/relation.h"
#include "frontends/jinja/template.h"
#include "frontends/lazy.h"

namespace prunelint::dbt {

struct Model;
struct Parsed;

// What `ref` or `source` names, as far as other models need to know it.
struct Identity {
  Relation relation;
  TablePtr table;
  std::string event_time;
  const Model* view = nullptr;     // It is set for a view or an ephemeral model.
  const Model* rebuilt = nullptr;  // It is set for a model that each run replaces.
  const Model* incremental = nullptr;
  bool has_pre_hook = false;
  bool is_enabled = true;
};

// The keys are the tables' catalog keys.
using References = std::map<std::string, const Identity*, std::less<>>;

// A model's query, as its readers see it.
struct Definition {
  TablePtr table;
  References references;
  std::shared_ptr<const View> query;
  bool moves_with_time = false;  // it reads the clock, or a value that only a run knows
};

// A query whose result a template has asked for.
struct SentQuery {
  std::string name;  // `load_result` finds it by this.
  std::string marker;
  std::string sql;
};

struct ModelText {
  SourcePtr file;
  std::shared_ptr<const jinja::Body> tree;
  std::optional<Problem> problem;
  bool is_on_disk = true;
};

// A model, a snapshot or a seed.
struct Model {
  enum class Kind : uint8_t { kModel, kSnapshot, kSeed, kPython };

  Kind kind = Kind::kModel;
  std::string name;
  const Package* package = nullptr;
  std::string path;                  // relative to the package
  std::vector<std::string> folders;  // those between the model folder and its name
  const DataNode* listed = nullptr;  // its node in the manifest

  Lazy<ModelText> text;
  Lazy<std::shared_ptr<const Parsed>> parsed;
  Lazy<Identity> identity;
  Lazy<Definition> definition;
};

}  // namespace prunelint::dbt
