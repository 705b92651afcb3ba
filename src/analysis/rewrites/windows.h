// Fixes for windows that disagree. They change the table by design, so none is safe.
#pragma once

#include "analysis/facts.h"
#include "analysis/loads/erasure.h"
#include "analysis/loads/feed.h"
#include "analysis/windows/gap.h"

namespace prunelint {

// Makes a bound in ON cover the source's window.
Rewrite widen_to_source(const LoadSite& site, const TargetWindow& bound, const Window& source, GapSide side);

// Makes a delete cover exactly the source's window.
Rewrite align_with_source(const LoadSite& site, const TargetWindow& erased, const Window& source,
                          GapSide side);

// Gives a NOT MATCHED BY SOURCE clause that has no condition the source's window.
Rewrite bound_clause(const LoadSite& site, const TargetWindow& target, const Window& source,
                     std::string_view clause_head);

Rewrite start_on_a_partition(Grain grain);

}  // namespace prunelint
