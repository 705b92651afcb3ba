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

  // `__NULL__` and `__UNPARTITIONED__`, which stand for no date.
  bool is_special() const { return id.starts_with("__"); }
};

struct Period {
  Micros start = 0;
  Grain grain = Grain::kDay;

  Micros end() const { return add_one(start, grain); }
};

// Of `2026`, `202603`, `20260301` or `2026030115`. An integer range may have such an id too.
std::optional<Period> period_of(std::string_view id);

}  // namespace prunelint
