#pragma once

#include <string_view>

#include "syntax/ast.h"
#include "text/source_map.h"

namespace prunelint {

// The text between the quotes of a string token, escapes untouched.
std::string_view between_quotes(std::string_view token);

// Appends the value of a string literal, escapes decoded.
void append_string_value(const ast::Expr& literal, DerivedText& out);

}  // namespace prunelint
