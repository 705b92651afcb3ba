#pragma once

#include "analysis/names/context.h"
#include "analysis/facts/facts.h"
#include "analysis/feeds/feed.h"

namespace prunelint {

// The self-healing incremental form of a statement that rebuilds `target` from all of the scanned source.
Rewrite incremental_form(const LoadContext& loading, const Read& target, const Relation& scan,
                         std::string_view query);

// Advice for a source that nothing bounds.
Rewrite bound_source(const Read& source);

}  // namespace prunelint
