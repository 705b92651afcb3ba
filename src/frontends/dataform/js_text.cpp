#include "frontends/dataform/js_text.h"

#include <algorithm>

#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint::dataform {
namespace {

constexpr size_t kNever = std::string_view::npos;

bool is_one_of(char c, std::string_view characters) { return characters.find(c) != kNever; }

bool is_trivia(std::string_view token) {
  return is_space(token[0]) || token.starts_with("//") || token.starts_with("/*");
}

// Measures a string or a regular expression. If it does not end on its line, the length is 1.
size_t quoted_length(std::string_view text) {
  bool in_class = false;
  for (size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[0] == '/' && is_one_of(text[at], "[]")) in_class = text[at] == '[';
    if (text[at] == text[0] && !in_class) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return 1;
}

size_t token_length(std::string_view text, char previous, size_t depth);

size_t template_length(std::string_view text, size_t depth) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '`') return at + 1;
    if (text.substr(at).starts_with("${")) {
      const size_t length = token_length(text.substr(at + 1), '$', depth + 1);
      if (length == kNever) break;
      at += length;
    } else if (text[at] == '\\') {
      ++at;
    }
  }
  return kNever;
}

size_t bracket_length(std::string_view text, size_t depth) {
  char previous = text[0];
  for (size_t at = 1; at < text.size();) {
    if (is_one_of(text[at], ")]}")) return at + 1;
    const size_t length = token_length(text.substr(at), previous, depth + 1);
    if (length == kNever) break;
    if (!is_trivia(text.substr(at, length))) previous = text[at + length - 1];
    at += length;
  }
  return kNever;
}

// `previous` is the last significant character, which tells a regular expression from a division.
size_t token_length(std::string_view text, char previous, size_t depth) {
  if (depth > limits::kNesting) return kNever;
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text[0] == '`') return template_length(text, depth);
  if (is_one_of(text[0], "([{")) return bracket_length(text, depth);
  if (is_one_of(text[0], "'\"") || (text[0] == '/' && is_one_of(previous, "(,=:[!&|?{;>")))
    return quoted_length(text);
  const auto is_in_name = [](char c) {
    return is_word_char(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
  };
  return std::max<size_t>(static_cast<size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin()), 1);
}

}  // namespace

std::string_view bracketed(std::string_view text) {
  const size_t length = bracket_length(text, 0);
  return length == kNever ? std::string_view() : text.substr(0, length);
}

std::vector<std::string_view> js_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token =
        text.substr(0, token_length(text, tokens.empty() ? '(' : tokens.back().back(), 0));
    if (!is_trivia(token)) tokens.push_back(token);
    text.remove_prefix(token.size());
  }
  return tokens;
}

std::vector<std::string_view> js_items(std::string_view brackets) {
  std::vector<std::string_view> items;
  bool starts_item = true;
  for (const std::string_view token : js_tokens(brackets.substr(1, brackets.size() - 2))) {
    if (token != ",") {
      if (starts_item) items.push_back(token);
      items.back() = {items.back().data(), token.data() + token.size()};
    }
    starts_item = token == ",";
  }
  return items;
}

std::vector<Property> properties_in(std::string_view object) {
  std::vector<Property> properties;
  for (const std::string_view item : js_items(object)) {
    const std::vector<std::string_view> tokens = js_tokens(item);
    Property& property = properties.emplace_back(Property{tokens[0], item, item});
    // A computed key may be any key, as a spread may.
    if (is_one_of(item[0], ".[")) property.key = "...";
    if (is_one_of(item[0], "'\"")) property.key = tokens[0].substr(1, tokens[0].size() - 2);
    if (tokens.size() > 2 && tokens[1] == ":") property.value = {tokens[2].data(), item.data() + item.size()};
  }
  return properties;
}

bool is_literal(std::string_view value, std::string_view openers) {
  return !value.empty() && is_one_of(value[0], openers) && js_tokens(value).size() == 1;
}

}  // namespace prunelint::dataform
