#include "syntax/string_literal.h"

#include "text/ascii.h"

namespace prunelint {

std::string_view between_quotes(std::string_view token) {
  token.remove_prefix(token.find_first_of("'\""));
  const size_t quotes = token.size() >= 6 && token[1] == token[0] && token[2] == token[0] ? 3 : 1;
  return token.substr(quotes, token.size() - (2 * quotes));
}

void append_string_value(const ast::Expr& literal, DerivedText& out) {
  std::string_view text = literal.text;
  const std::string_view opening(literal.source.data(), text.data());
  const size_t prefix = opening.find_last_not_of("'\"");
  const bool raw = prefix != std::string_view::npos && to_lower(opening[prefix]) == 'r';
  for (size_t escape = text.find('\\'); !raw && escape < text.size() - 1 && !text.empty();
       escape = text.find('\\')) {
    out.copy(text.substr(0, escape));
    const std::string_view origin = text.substr(escape, 2);
    switch (origin[1]) {
      case 'n': out.substitute("\n", origin); break;
      case 'r': out.substitute("\r", origin); break;
      case 't': out.substitute("\t", origin); break;
      // A numeric escape stays as it is, which is still right inside a nested string.
      default: out.substitute(is_word_char(origin[1]) ? origin : origin.substr(1), origin);
    }
    text.remove_prefix(escape + 2);
  }
  out.copy(text);
}

}  // namespace prunelint
