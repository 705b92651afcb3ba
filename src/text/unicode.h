// Text is UTF-8. A byte that is not part of a valid sequence counts as one Latin-1 character.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace prunelint {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

size_t character_length(std::string_view text);
size_t count_characters(std::string_view text);
std::string valid_utf8(std::string_view text);

// Returns valid UTF-8 that is safe for a terminal: tabs become spaces, and other controls visible symbols.
std::string printable(std::string_view text);

// Returns the number of terminal cells that printable text takes.
size_t display_width(std::string_view text);

}  // namespace prunelint
