// Config that dbt accepts, and that does not do what it says.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "frontends/dbt/plan.h"
#include "frontends/dbt/render.h"

namespace prunelint::dbt {

// Faults that keep dbt from writing a statement at all.
std::vector<ConfigFault> fatal_faults(const Rendering& rendering, const Plan& plan);
// Settings that dbt passes over in silence.
std::vector<ConfigFault> idle_settings(const Rendering& rendering, const Plan& plan);
// A key that dbt passes over, in a model that then appends.
std::optional<ConfigFault> lost_key(const Rendering& rendering, const Plan& plan);
// Slips in the template itself. `assumed` has the unknown conditions that it has tested.
std::vector<ConfigFault> template_slips(const Rendering& rendering, std::string_view assumed);
// The faults of a rendering in which `is_incremental()` is false.
std::vector<ConfigFault> first_build_faults(const Rendering& rendering);

// Uses of the installed macros in a project that lacks them.
std::vector<ConfigFault> missing_macros(const Project& project, const Model& model,
                                        const Rendering& rendering, const Plan& plan);

// The others: the statement is written, but lacks a bound, has a wrong one, or fails.
std::vector<ConfigFault> bound_faults(const Project& project, const Rendering& rendering, const Plan& plan);

}  // namespace prunelint::dbt
