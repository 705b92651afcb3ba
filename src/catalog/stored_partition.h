// The partitions or shards of a table, as an export lists them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/calendar.h"

namespace prunelint {

struct StoredPartition {
  std::string id;
  std::optional<int64_t> rows;
  std::optional<int64_t> bytes;
  std::optional<Micros> modified;

  // Whether this is a partition such as `__NULL__` or `__UNPARTITIONED__`, which has no date.
  bool is_special() const { return id.starts_with("__"); }
};

struct Period {
  Micros start = 0;
  TimeUnit grain = TimeUnit::kDay;

  Micros end() const { return add_one(start, grain); }
};

// Parses an id such as `2026`, `202603`, `20260301` or `2026030115`. An integer range's id may look alike.
std::optional<Period> period_of(std::string_view id);

}  // namespace prunelint
