// Fixes for windows that disagree. They change the table by design, so none is safe.
#pragma once

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"
#include "analysis/values/gap.h"

namespace prunelint {

// Makes a bound in ON cover the source's window.
Remedy widen_to_source(const LoadContext& loading, const TargetWindow& bound, const Window& source,
                       GapSide side);

// Makes a delete cover exactly the source's window.
Remedy align_with_source(const LoadContext& loading, const TargetWindow& erased, const Window& source,
                         GapSide side);

// Gives a NOT MATCHED BY SOURCE clause that has no condition the source's window.
Remedy bound_clause(const LoadContext& loading, const TargetWindow& target, const Window& source,
                    std::string_view clause_head);

}  // namespace prunelint
