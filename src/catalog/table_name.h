#pragma once

#include <string>
#include <string_view>

namespace prunelint {

// The name as it is compared: without the white space inside template holes, or a partition decorator.
std::string table_key(std::string_view name);

// `dataset.table` for `project.dataset.table`; empty for `table`. Dots inside holes do not count.
std::string_view without_first_part(std::string_view name);

// A templated project may be any project. A templated dataset may not: it often tells staging from live.
std::string_view without_templated_project(std::string_view name);

std::string_view last_part(std::string_view name);

// Equal, or one is the other with more leading parts.
bool same_table(std::string_view key, std::string_view other_key);

}  // namespace prunelint
