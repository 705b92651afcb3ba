// The name and the layout of each model and source. Each is worked out once, when it is first referred to.
#pragma once

#include <string>
#include <string_view>

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

struct Reference {
  std::string_view name;
  std::string_view package;
  std::string version;
};

const Identity& identity_of(const Project& project, const Model& model);
// A model that does not exist gets a name but no layout.
const Identity& referenced_model(const Project& project, const Package& from, const Reference& reference);
const Identity& source_identity(const Project& project, std::string_view source, std::string_view table);

// The name that dbt's own naming macros give.
Relation usual_relation(const Project& project, const Model& model, const Config& config);

// Returns the table that the model builds under this config.
TablePtr table_of(const Project& project, const Model& model, const Relation& relation, const Config& config);

// Returns the value of `model` in a template, which is also the `node` of the naming macros.
jinja::Value node_value(const Project& project, const Model& model, const Relation& relation,
                        const Config& config);

}  // namespace prunelint::dbt
