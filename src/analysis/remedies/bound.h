// Bounding a target by its source's own window.
#pragma once

#include "analysis/facts/facts.h"
#include "analysis/feeds/feed.h"
#include "analysis/pruning/target.h"

namespace prunelint {

struct BoundRequest {
  Context& context;
  const Relation& statement;
  const Source& target;
  const Feed* feed;  // of a MERGE
  std::string_view text;
};

Remedy bound_target(const BoundRequest& request);

// The values of the partition column that the statement can affect, by its own word or by its source's.
Window needed_window(const BoundRequest& request);

// Whether the source holds every row of each partition that it touches, as far as its window tells.
bool loads_whole_partitions(const BoundRequest& request);

// The remedy for a cause that no added bound can mend.
Remedy reshape_target(const BoundRequest& request, const Read& read);

}  // namespace prunelint
