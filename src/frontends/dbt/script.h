// The script that stands for all that dbt sends for a model: its hooks, its header and its statements.
#pragma once

#include <string_view>
#include <vector>

#include "frontends/body.h"
#include "frontends/dbt/plan.h"
#include "frontends/dbt/render.h"

namespace prunelint::dbt {

inline constexpr std::string_view kTargetAlias = "DBT_INTERNAL_DEST";
inline constexpr std::string_view kMaxPartition = "_dbt_max_partition";

// Each view is a view into `text`.
struct Script {
  const DerivedText* text = nullptr;
  std::string_view body;
  std::string_view main;   // the statement that writes the model's table
  std::string_view match;  // the keys in its ON
  std::string_view max_partition;
  std::vector<std::string_view> predicates;
  std::vector<std::string_view> plumbing;
};

// `anchor` is the place in the model that dbt's own SQL is shown at. With `judged` false, the MERGE has no
// shape.
Script write_script(const Rendering& rendering, const Plan& plan, const Body& body, std::string_view anchor,
                    bool judged, SourceMap& map);

}  // namespace prunelint::dbt
