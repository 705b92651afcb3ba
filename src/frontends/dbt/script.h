// The script that stands for all that dbt sends for a model: its hooks, its header and its statements.
#pragma once

#include <string_view>

#include "frontends/body.h"
#include "frontends/dbt/plan.h"
#include "frontends/dbt/render.h"
#include "frontends/script_writer.h"

namespace prunelint::dbt {

inline constexpr std::string_view kTargetAlias = "DBT_INTERNAL_DEST";
inline constexpr std::string_view kMaxPartition = "_dbt_max_partition";

// `anchor` is the place in the model that dbt's own SQL is shown at. With `judged` false, the MERGE has no
// shape.
ModelScript write_script(const Rendering& rendering, const Plan& plan, const Body& body,
                         std::string_view anchor, bool judged, SourceMap& map);

}  // namespace prunelint::dbt
