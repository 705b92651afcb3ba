#include "lint/suppression.h"

#include <algorithm>

namespace prunelint {
namespace {

// A quote that is never closed is one character. Only triple quotes span lines.
size_t string_length(std::string_view text, std::string_view quote) {
  for (size_t at = quote.size(); at < text.size() && (quote.size() > 1 || text[at] != '\n');
       at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(quote)) return at + quote.size();
  }
  return 1;
}

size_t comment_length(std::string_view text) {
  if (text.starts_with("/*") || text.starts_with("{#"))
    return std::min(text.find(text[0] == '/' ? "*/" : "#}", 2), text.size() - 2) + 2;
  const bool ends_with_line = text[0] == '#' || text.starts_with("--") || text.starts_with("//");
  return ends_with_line ? std::min(text.find_first_of("\r\n"), text.size()) : 0;
}

}  // namespace

std::vector<std::string_view> comments_in(std::string_view text, const std::vector<Span>& statements) {
  std::vector<std::string_view> comments;
  // Jinja has no triple quotes, and its long strings hold the SQL of hooks.
  bool in_tag = false;
  for (size_t at = 0, length = 0; at < text.size(); at += std::max<size_t>(length, 1)) {
    const std::string_view rest = text.substr(at);
    length = comment_length(rest);
    if (length > 0) comments.push_back(rest.substr(0, length));
    if (rest.starts_with("{{") || rest.starts_with("{%")) in_tag = true;
    if (rest.starts_with("}}") || rest.starts_with("%}")) in_tag = false;
    if (rest[0] != '"' && rest[0] != '\'') continue;
    const size_t quotes = !in_tag && (rest.starts_with(R"(""")") || rest.starts_with("'''")) ? 3 : 1;
    length = string_length(rest, rest.substr(0, quotes));
    const auto next = std::ranges::upper_bound(statements, at, {}, &Span::begin);
    if (next != statements.end() && next->begin < at + length) length = quotes;
  }
  return comments;
}

}  // namespace prunelint
