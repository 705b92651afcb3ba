#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/dbt/model.h"
#include "frontends/framework.h"

namespace prunelint::dbt {

// `root` is empty or ends in a slash. Without a manifest, it must hold a dbt_project.yml.
// `manifest_path` is empty if there is none. Throws InputError if it is broken.
std::unique_ptr<FrameworkProject> open_project(const Files& files, const std::string& root,
                                               const std::string& manifest_path,
                                               const FrameworkOptions& options);

// Finds the project's models that a changed macro or property file may affect. It errs towards too many.
class Project;

std::vector<const Model*> affected_by_macros(const Project& project, const std::string& path);
std::vector<const Model*> affected_by_properties(const Project& project, const Document& properties);

// A dbt project's files as units.
class Project;

// Empty for a model that is disabled. `compiled` stands in for a body that cannot be read from source.
Variants model_units(const Project& project, const Model& model, std::string_view compiled = {});

// Gives a file of `target/run` what the project knows about its tables.
void join_to_model(const Project& project, const Model& model, Variants& units);

// Whether it is a model's query, as in `target/compiled`, rather than a statement.
bool is_compiled_query(std::string_view sql);

}  // namespace prunelint::dbt
