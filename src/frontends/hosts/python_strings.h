// Python's string literals, and its three ways to fill them in.
#pragma once

#include <functional>

#include "frontends/hosts/value.h"

namespace prunelint::hosts {

// `evaluate` gives the value of the expression in a field of an f-string.
Value python_literal(std::string_view token, const std::function<Value(std::string_view)>& evaluate);
// These are `.format` and `%`. The arguments are items and members.
Value with_format_fields(const Value& pattern, const Value& arguments);
Value with_percent_fields(const Value& pattern, const Value& arguments);

}  // namespace prunelint::hosts
