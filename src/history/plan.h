// The READ steps of a query plan.
#pragma once

#include <string>
#include <vector>

#include "catalog/table.h"

namespace prunelint::history {

struct PlanRead {
  std::string table;    // The name as the query wrote it. It is empty if the step's text is cut short.
  std::string columns;  // A list such as `$1:day, $2:id`.
  std::string filter;   // The filter is in prefix notation.
  bool is_cut = false;
  int64_t stage_records = 0;

  // Whether the step reads row addresses, which only the READ of a DML target does.
  bool is_marked() const { return columns.find("_temp_id") != std::string::npos; }
};

PlanRead read_from(const std::vector<std::string>& substeps);

enum class PartitionFilter : uint8_t { kAbsent, kUnknown, kPresent };

// With no layout, a filter on any column that could be the partition column counts.
PartitionFilter partition_filter_of(const PlanRead& read, const Table& table);

}  // namespace prunelint::history
