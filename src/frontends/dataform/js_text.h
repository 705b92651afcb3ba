// As much of JavaScript's syntax as it takes to find brackets, items and properties in its source.
#pragma once

#include <string_view>
#include <vector>

namespace prunelint::dataform {

// From an opening bracket to the one that closes it. Empty if none does.
std::string_view bracketed(std::string_view text);

// Without comments and white space. A string, a template and what is in brackets are one token each.
std::vector<std::string_view> js_tokens(std::string_view text);

// What stands between the commas inside brackets.
std::vector<std::string_view> js_items(std::string_view brackets);

struct Property {
  std::string_view key;  // without quotes; `...` for a spread
  std::string_view source;
  std::string_view value;
};

std::vector<Property> properties_in(std::string_view object);

// Whether it is one token that starts with one of these characters.
bool is_literal(std::string_view value, std::string_view openers);

}  // namespace prunelint::dataform
