// The macros of prunelint.sql, which a fix installs in a project: how to know them, and where they go.
#pragma once

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

inline constexpr std::string_view kBatchMarker = "prunelint_batch_bound";
inline constexpr std::string_view kConstantMacro = "prunelint_constant";
inline constexpr std::string_view kMergeBuilder = "bq_generate_incremental_merge_build_sql";

// Whether the macro is an override of `kMergeBuilder` that takes the marker.
bool takes_marker(const jinja::Node* macro);
bool has_marker(const Config& config);
// Whether the model's package, or else the project, has the macro.
bool is_installed(const Project& project, const Model& model, std::string_view name);

struct Installation {
  std::vector<NewFile> files;  // There are none if the macro is there already.
  std::string obstacle;
};
Installation installation_of(const Project& project, const Model& model, std::string_view name);

}  // namespace prunelint::dbt
