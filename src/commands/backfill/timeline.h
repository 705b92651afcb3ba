// A table's exported partitions or shards, as periods of time.
#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace prunelint::backfill {

struct Slice {
  StoredPartition stored;
  Period period;
};

struct Timeline {
  TablePtr table;
  std::vector<Slice> slices;  // They are in order of time, and all of one grain.
  std::vector<StoredPartition> special;

  TimeUnit grain() const { return slices.front().period.grain; }
};

// The result has no slices if no export lists any. Throws InputError if the partitions are not dates.
Timeline timeline_of(const Catalog& catalog, const std::string& name);

}  // namespace prunelint::backfill
