// Completes a model's source with what the manifest lists for it.
#pragma once

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

// Whether the manifest has the model, and its file has not changed since.
bool is_listed_as_it_is(const Project& project, const Model& model);

// Takes the manifest's value wherever the source leaves it open, or leaves it to a var or the like.
// Returns whether that shows dbt to be run with other vars.
bool add_listed_config(const Project& project, const Model& model, Config& config);

}  // namespace prunelint::dbt
