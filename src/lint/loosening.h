#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

// The settings by which one text of prunelint.toml lets more pass than another, each in a few words. A text
// that is not TOML has no settings.
std::vector<std::string> loosened_between(std::string_view before, std::string_view after);

}  // namespace prunelint
