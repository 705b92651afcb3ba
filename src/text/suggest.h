#pragma once

#include <span>
#include <string_view>

namespace prunelint {

// The choice that takes the fewest edits to reach from `word`.
std::string_view nearest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace prunelint
