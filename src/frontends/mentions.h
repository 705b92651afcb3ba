#pragma once

#include <set>
#include <string>
#include <string_view>

namespace prunelint {

using Words = std::set<std::string, std::less<>>;

// Whether one of the words stands in the text as a whole word.
bool mentions_any(std::string_view text, const Words& words);

}  // namespace prunelint
