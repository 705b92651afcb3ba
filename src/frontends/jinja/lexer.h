#pragma once

#include <string_view>
#include <vector>

#include "syntax/lexeme.h"

namespace prunelint::jinja {

// Drops comments, applies white space control and ends with an END token. Throws SyntaxError.
std::vector<Lexeme> tokenize(std::string_view source);

// Returns the tag's keyword, such as `if` for the token `{%- if`.
std::string_view keyword_of(const Lexeme& tag);

}  // namespace prunelint::jinja
