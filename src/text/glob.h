#pragma once

#include <string_view>

namespace prunelint {

// Matches as git does: `*`, `?` and `[a-z]` stay inside one path segment, and `**` spans any number.
bool matches_glob(std::string_view pattern, std::string_view path);

bool is_glob(std::string_view pattern);

}  // namespace prunelint
