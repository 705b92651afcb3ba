#pragma once

#include <string_view>
#include <vector>

#include "frontends/hosts/syntax.h"
#include "syntax/lexeme.h"

namespace prunelint::hosts {

// Drops comments, and ends with an END token. Throws Unreadable and LimitExceeded.
std::vector<Lexeme> tokenize(std::string_view source, Language language);

// The length of an interpolation from its `{` to its `}`, with the strings in it. It is 0 if it is not
// closed.
size_t field_length(std::string_view text);

}  // namespace prunelint::hosts
