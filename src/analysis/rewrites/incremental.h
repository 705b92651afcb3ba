#pragma once

#include "analysis/context.h"
#include "analysis/facts.h"
#include "analysis/loads/feed.h"

namespace prunelint {

// The self-healing incremental form of a statement that rebuilds `target` from all of the scanned source.
Rewrite incremental_form(const LoadSite& site, const Read& target, const Relation& scan,
                         std::string_view query);

// Advice for a source that nothing bounds.
Rewrite bound_source(const Read& source);

}  // namespace prunelint
