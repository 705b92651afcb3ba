#pragma once

#include "analysis/feeds/feed.h"

namespace prunelint {

// The self-healing incremental form of a statement that rebuilds `target` from all of the scanned source.
Remedy incremental_form(const Feed& feed, const TablePtr& target, const Relation& scan,
                        std::string_view query);

}  // namespace prunelint
