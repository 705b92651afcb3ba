// A dbt project's files as units.
#pragma once

#include <string>
#include <string_view>

#include "frontends/dbt/model.h"

namespace prunelint::dbt {

class Project;

// Empty for a model that is disabled. `compiled` stands in for a body that cannot be read from source.
Variants model_units(const Project& project, const Model& model, std::string_view compiled = {});

// Gives a file of `target/run` what the project knows about its tables.
void join_to_model(const Project& project, const Model& model, Variants& units);

// Whether it is a model's query, as in `target/compiled`, rather than a statement.
bool is_compiled_query(std::string_view sql);

}  // namespace prunelint::dbt
