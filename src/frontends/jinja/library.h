// Jinja's and Python's own filters, tests, methods and functions. One that is missing gives a hole.
#pragma once

#include <optional>
#include <string_view>

#include "frontends/jinja/operations.h"

namespace prunelint::jinja {

Value apply_filter(Evaluator& evaluator, std::string_view name, const Value& value, const Call& call);
Value apply_test(std::string_view name, const Value& value, const Call& call);
Value call_method(Evaluator& evaluator, const Value& value, std::string_view name, const Call& call);
// Looks up `range`, `dict` and `namespace`.
std::optional<Value> standard_function(std::string_view name);

// Calls a string method. The string filters use this too.
std::optional<Value> text_method(std::string_view name, const Value& value, const Call& call);
// Whether that method leaves holes and origins in place.
bool keeps_pieces(std::string_view text_method_name);
std::optional<Value> percent_format(const Value& pattern, const Call& call);
Value joined(const List& list, const Value& separator);

// A dict's entries as a list of pairs.
Value pairs_of(const Dict& dict);

}  // namespace prunelint::jinja
