#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace prunelint {

// The token type of a word: a keyword's own, else IDENTIFIER.
size_t keyword_type(std::string_view word);

bool is_reserved(std::string_view word);

// A column's name as SQL has to spell it.
std::string quoted_if_needed(std::string_view name);

// How a token type is spelled in a message: "`SELECT`", "a string".
std::string_view describe_token_type(size_t type);

}  // namespace prunelint
