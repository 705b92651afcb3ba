// The READ steps of a query plan.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/table.h"

namespace prunelint::history {

struct PlanRead {
  std::string table;    // with as many parts as the query wrote; empty if the step is cut before it
  std::string columns;  // `$1:day, $2:id`
  std::string filter;   // in prefix form
  bool is_cut = false;
  int64_t stage_records = 0;

  // It takes the rows' addresses, as only the READ of a DML target does.
  bool is_marked() const { return columns.find("_temp_id") != std::string::npos; }
};

PlanRead read_from(const std::vector<std::string>& substeps);

enum class PartitionFilter : uint8_t { kAbsent, kUnknown, kPresent };

// With no layout, a filter on any column that could be the partition column counts.
PartitionFilter partition_filter_of(const PlanRead& read, const Table& table);

}  // namespace prunelint::history
