#pragma once

#include <string_view>
#include <vector>

#include "syntax/lexeme.h"

namespace prunelint::jinja {

// The last token is END. Comments are left out, and text is trimmed as its neighbours ask. Throws
// SyntaxError.
std::vector<Lexeme> tokenize(std::string_view source);

// `if` for the token `{%- if`.
std::string_view keyword_of(const Lexeme& tag);

}  // namespace prunelint::jinja
