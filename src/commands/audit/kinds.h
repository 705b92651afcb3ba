// The kinds of waste that `audit` reports.
#pragma once

#include <string_view>

namespace prunelint::audit {

inline constexpr std::string_view kDmlRewrite = "dml-rewrite";
inline constexpr std::string_view kFullTableScan = "full-table-scan";
inline constexpr std::string_view kLargeUnpartitionedTable = "large-unpartitioned-table";

// What `prunelint rule` prints. It is empty for any other name.
std::string_view page_of_waste(std::string_view name);

}  // namespace prunelint::audit
