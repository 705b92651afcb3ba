// The names that frameworks give to what they write. Their compiled SQL has no other mark of its origin.
#pragma once

#include <string_view>

#include "text/ascii.h"

namespace prunelint {

inline bool is_generated_target_alias(std::string_view alias) {
  return same_name(alias, "DBT_INTERNAL_DEST");
}

// A model's batch is staged in such a table, sometimes by a job of its own.
inline bool is_generated_batch(std::string_view table) { return table.ends_with("__dbt_tmp"); }

// This variable holds the newest value of the model's partition column.
inline bool is_generated_watermark(std::string_view variable) {
  return same_name(variable, "_dbt_max_partition");
}

}  // namespace prunelint
