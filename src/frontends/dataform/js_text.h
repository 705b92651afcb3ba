// Reads just enough JavaScript syntax to find brackets, items and properties in source text.
#pragma once

#include <string_view>
#include <vector>

namespace prunelint::dataform {

// Returns the text from an opening bracket to the one that closes it, or nothing if none does.
std::string_view bracketed(std::string_view text);

// Drops comments and white space. A string, a template and a bracketed group are one token each.
std::vector<std::string_view> js_tokens(std::string_view text);

// Splits a bracketed list at its commas.
std::vector<std::string_view> js_items(std::string_view brackets);

struct Property {
  std::string_view key;  // The key has no quotes, and is `...` for a spread.
  std::string_view source;
  std::string_view value;
};

std::vector<Property> properties_in(std::string_view object);

// Whether `value` is a single token that starts with one of `openers`.
bool is_literal(std::string_view value, std::string_view openers);

}  // namespace prunelint::dataform
