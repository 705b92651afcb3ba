#pragma once

#include <string_view>

namespace prunelint {

// Whether a setting's name is dbt's `unique_key` or Dataform's `uniqueKey`, or a slip for one of them.
bool resembles_unique_key(std::string_view name);

}  // namespace prunelint
