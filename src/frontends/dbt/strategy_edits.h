// The edits that change how dbt writes a model, in dbt's own settings. Each has no edits if the setting is
// out of reach.
#pragma once

#include "frontends/dbt/speller.h"

namespace prunelint::dbt {

inline constexpr RunGuard kLaterRuns{"{% if is_incremental() %}", "{% endif %}"};

// For a merge whose batch holds whole partitions.
Spelled with_overwrite(const Build& build);
// For an overwrite whose own MERGE does not prune.
Spelled with_copy_jobs(const Build& build);
// For a table each of whose partitions comes from the same partition of its source.
Edits as_incremental(const Build& build, const remedy::LoadIncrementally& load, const FixContext& occasion);

// Moves an AND or a WHERE that stands just before `{% if is_incremental() %}` into that branch.
Edits without_dangling_keyword(const ModelText& text);

}  // namespace prunelint::dbt
