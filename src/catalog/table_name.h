#pragma once

#include <string>
#include <string_view>

namespace prunelint {

// Normalises a name for comparison, by dropping any partition decorator and the white space inside holes.
std::string table_key(std::string_view name);

// Turns `project.dataset.table` into `dataset.table`, and `table` into "". Dots inside holes do not count.
std::string_view without_first_part(std::string_view name);

// A templated project matches any project. A templated dataset stays, as it often tells staging from live.
std::string_view without_templated_project(std::string_view name);

std::string_view last_part(std::string_view name);

// Whether a placeholder stands for the table's own name, which may then be another in each place.
bool is_all_template(std::string_view name);

// Whether the keys are equal, or one is the other with more leading parts.
bool same_table(std::string_view key, std::string_view other_key);

}  // namespace prunelint
