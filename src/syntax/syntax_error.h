#pragma once

#include <string>
#include <string_view>

#include "syntax/parser_base.h"

namespace prunelint {

// Returns one line of the form "expected X, found Y".
std::string describe_mismatch(const Mismatch& mismatch);
std::string expected_but_found(std::string_view expected, std::string_view found);

// Why the lexer could not finish a token.
std::string_view describe_invalid(const Lexeme& token);

}  // namespace prunelint
