#include "syntax/lexer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "BigQuery.h"
#include "syntax/holes.h"
#include "syntax/keywords.h"
#include "text/ascii.h"
#include "text/input_limits.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using G = grammar::BigQuery;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kMaxUnclosedHoles = 16;
constexpr size_t kBytesPerToken = 4;
constexpr size_t kMostReservedTokens = 50'000;

constexpr std::array<bool, 256> kWordCharacters = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0; c < 128; ++c) table[c] = is_word_char(static_cast<char>(c));
  return table;
}();

bool continues_word(char c) { return kWordCharacters[static_cast<unsigned char>(c)]; }
bool continues_line(char c) { return c != '\n' && c != '\r'; }

// This works on a local pointer, which the compiler can keep in a register.
template <bool (*Fits)(char)>
const char* skip_while(const char* next, const char* end) {
  while (next != end && Fits(*next)) ++next;
  return next;
}

// The characters that are a token whatever follows them. Any other has 0.
constexpr std::array<uint16_t, 256> kLoneCharacters = [] {
  std::array<uint16_t, 256> table{};
  for (const auto& [c, type] : {std::pair<unsigned char, size_t>{'(', G::LPAREN},
                                {')', G::RPAREN},
                                {'[', G::LBRACKET},
                                {']', G::RBRACKET},
                                {',', G::COMMA},
                                {':', G::COLON},
                                {'+', G::PLUS},
                                {'&', G::AMPERSAND},
                                {'^', G::CARET},
                                {'~', G::TILDE},
                                {'?', G::PARAMETER}})
    table[c] = static_cast<uint16_t>(type);
  return table;
}();

// Formatted SQL is mostly indentation.
const char* skip_spaces(const char* next, const char* end) {
  while (next != end && is_space(*next)) {
    const bool starts_line = *next++ == '\n';
    while (starts_line && end - next >= 4 && std::memcmp(next, "    ", 4) == 0) next += 4;
  }
  return next;
}

bool is_plain_in_quotes(char c) { return c > '\'' ? c != '\\' && c != '`' && c != '{' : c == ' '; }

bool is_quote(char c) { return c == '\'' || c == '"'; }

// No-break and typographic spaces arrive with SQL pasted from documents, and BigQuery takes them.
size_t wide_space_length(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  const bool typographic = text.size() >= 3 && text.starts_with("\xE2\x80") &&
                           (static_cast<unsigned char>(text[2]) <= 0x8A || text[2] == '\xAF');
  return typographic || text.starts_with("\xE3\x80\x80") || text.starts_with("\xE2\x81\x9F") ? 3 : 0;
}

bool names_literal_type(std::string_view word) {
  for (const std::string_view type :
       {"DATE", "TIMESTAMP", "DATETIME", "TIME", "JSON", "NUMERIC", "BIGNUMERIC", "DECIMAL", "BIGDECIMAL"}) {
    if (same_name(word, type)) return true;
  }
  return false;
}

// Some words get their type from the token after them.
void retag(Lexeme& word, size_t next_type) {
  if (word.type == G::IDENTIFIER) {
    if (next_type == G::STRING && names_literal_type(word.text)) word.type = G::LITERAL_TYPE;
  } else if (word.type >= G::SAFE_CAST && word.type <= G::MATCH_RECOGNIZE && next_type != G::LPAREN) {
    word.type = G::IDENTIFIER;
  }
}

void count_brackets(size_t type, size_t& depth, Chunk& chunk) {
  if (type == G::LPAREN || type == G::LBRACKET) {
    if (++depth > limits::kNesting) chunk.too_deep = true;
  } else if ((type == G::RPAREN || type == G::RBRACKET) && depth > 0) {
    --depth;
  }
}

}  // namespace

// Takes plain words and lone characters, which are four tokens in five, and stops before anything else.
void Lexer::take_common_tokens(Chunk& chunk, size_t& depth) {
  const char* next = next_;
  size_t previous = previous_type_;
  while (chunk.tokens.size() < limits::kStatementTokens) {
    const char* const start = skip_spaces(next, end_);
    if (start == end_) break;
    const char* end = start + 1;
    size_t type = kLoneCharacters[static_cast<unsigned char>(*start)];
    if (type != 0) {
      count_brackets(type, depth, chunk);
    } else if (is_letter(*start) || *start == '_') {
      end = skip_while<continues_word>(end, end_);
      if (end != end_ && (*end == '{' || *end == '$' || is_quote(*end))) break;
      type = previous == G::DOT ? size_t{G::IDENTIFIER} : keyword_type({start, end});
    } else {
      break;
    }
    if (previous >= G::SAFE_CAST) retag(chunk.tokens.back(), type);
    chunk.tokens.emplace_back(type, std::string_view(start, end));
    previous = type;
    next = end;
  }
  next_ = next;
  previous_type_ = previous;
}

bool Lexer::next_chunk(Chunk& chunk) {
  chunk.tokens.clear();
  chunk.tokens.reserve(std::min(rest().size() / kBytesPerToken, kMostReservedTokens));
  chunk.templated = chunk.invalid = chunk.too_deep = chunk.too_long = false;
  open_type_brackets_ = 0;
  previous_type_ = 0;
  size_t depth = 0;
  while (true) {
    take_common_tokens(chunk, depth);
    const char* const previous_end = next_;
    skip_trivia();
    if (next_ == end_) {
      if (chunk.tokens.empty()) return false;
      retag(chunk.tokens.back(), G::SEMICOLON);
      chunk.tokens.emplace_back(G::SEMICOLON, std::string_view(previous_end, previous_end));
      return true;
    }
    const char* const start = next_;
    touches_previous_ = start == previous_end;
    has_hole_ = false;
    const size_t type = scan();
    count_brackets(type, depth, chunk);
    if (has_hole_ && type != G::STRING) chunk.templated = true;
    if (type == G::INVALID) chunk.invalid = true;

    if (type == G::STAR && previous_type_ == G::DOT && !chunk.too_long) {
      chunk.tokens.back() = Lexeme(G::DOT_STAR, {chunk.tokens.back().text.data(), next_});
    } else if (chunk.tokens.size() < limits::kStatementTokens || type == G::SEMICOLON) {
      if (!chunk.tokens.empty()) retag(chunk.tokens.back(), type);
      chunk.tokens.emplace_back(type, std::string_view(start, next_), has_hole_);
    } else {
      chunk.too_long = true;
    }
    if (type == G::SEMICOLON) return true;
    previous_type_ = type;
  }
}

std::string_view Lexer::next_token() {
  skip_trivia();
  if (next_ == end_) return {};
  const char* const start = next_;
  scan();
  return {start, next_};
}

size_t Lexer::take(size_t length, size_t type) {
  next_ += length;
  return type;
}

size_t Lexer::delimited_length(std::string_view closer, bool& never_closed) const {
  const size_t close = never_closed ? kNone : rest().find(closer, 2);
  never_closed = close == kNone;
  return never_closed ? 0 : close + closer.size();
}

void Lexer::skip_trivia() {
  while (next_ != end_) {
    const char c = *next_;
    if (is_space(c)) {
      next_ = skip_spaces(next_, end_);
      continue;
    }
    if (continues_word(c)) return;
    size_t length = 0;
    if (c == '#' || (c == '-' && peek(1) == '-')) {
      next_ = skip_while<continues_line>(next_, end_);
      continue;
    }
    if (c == '/' && peek(1) == '*') {
      bool never_closed = false;
      length = delimited_length("*/", never_closed);
    } else if (c == '{' && peek(1) == '#') {
      length = delimited_length("#}", comment_never_closed_);
    } else if (c == '{' && peek(1) == '%') {
      length = delimited_length("%}", tag_never_closed_);
      const std::string_view tag = hole_content(rest().substr(0, length));
      if (tag != "raw" && tag != "endraw") return;
    } else if (static_cast<unsigned char>(c) >= 0x80) {
      length = wide_space_length(rest());
    }
    if (length == 0) return;
    next_ += length;
  }
}

size_t Lexer::scan() {
  const char c = *next_;
  if (is_letter(c) || c == '_') return scan_word();
  // GoogleSQL has no `%` operator, so this can only be a placeholder.
  if (const size_t field = c == '%' ? positional_length(rest()) : 0;
      field > 0 && !is_word_char(peek(field))) {
    has_hole_ = true;
    return take(field, G::HOLE);
  }
  if (is_digit(c)) return previous_type_ == G::DOT ? scan_word() : scan_number();
  if (is_quote(c) || c == '`') return scan_quoted();
  if (c == '{' || c == '$') return scan_marker();
  if (c == '<' || c == '>') return scan_angle_bracket();
  if (c == '.' && is_digit(peek(1))) {
    const bool ends_name = previous_type_ <= G::INTEGER || previous_type_ >= G::QUALIFY;
    if (!touches_previous_ || !ends_name) return scan_number();
  }
  if (c == '@') {
    const size_t type = peek(1) == '@' ? take(2, G::SYSTEM_VARIABLE) : take(1, G::PARAMETER);
    if (peek(0) == '`') return scan_quoted() == G::INVALID ? size_t{G::INVALID} : type;
    const char* const name = next_;
    skip_word_with_holes();
    return next_ == name ? size_t{G::STRAY} : type;
  }
  return scan_punctuation();
}

size_t Lexer::marker_length() {
  if (unclosed_holes_ > kMaxUnclosedHoles) return 0;
  const size_t length = hole_length(rest(), false);
  if (length == 0 && peek(1) == '{') ++unclosed_holes_;
  return length;
}

void Lexer::skip_word_with_holes() {
  while (true) {
    next_ = skip_while<continues_word>(next_, end_);
    if (next_ == end_ || (*next_ != '{' && *next_ != '$')) return;
    const size_t length = marker_length();
    if (length == 0 || is_control_action(rest().substr(0, length))) return;
    has_hole_ = true;
    next_ += length;
  }
}

size_t Lexer::scan_word() {
  const char* const start = next_;
  skip_word_with_holes();
  const std::string_view word(start, next_);
  if (word.size() <= 2 && is_quote(peek(0))) {
    const bool bytes = same_name(word, "b") || same_name(word, "rb") || same_name(word, "br");
    if (bytes || same_name(word, "r")) {
      const size_t type = scan_quoted();
      return bytes && type == G::STRING ? size_t{G::BYTES} : type;
    }
  }
  return has_hole_ || previous_type_ == G::DOT ? size_t{G::IDENTIFIER} : keyword_type(word);
}

size_t Lexer::scan_number() {
  const auto skip_digits = [this] {
    while (is_digit(peek(0))) ++next_;
  };
  const auto exponent_at = [this](size_t ahead) {
    const size_t sign = peek(ahead + 1) == '+' || peek(ahead + 1) == '-' ? 1 : 0;
    return to_lower(peek(ahead)) == 'e' && is_digit(peek(ahead + 1 + sign));
  };
  if (peek(0) == '0' && to_lower(peek(1)) == 'x') {
    skip_word_with_holes();
    return G::NUMBER;
  }
  size_t type = G::INTEGER;
  skip_digits();
  // In `my-project-12.sales` the dot belongs to the path.
  const char after_dot = peek(1);
  const bool starts_name =
      is_letter(after_dot) || after_dot == '_' || after_dot == '`' || after_dot == '{' || after_dot == '$';
  if (peek(0) == '.' && (!starts_name || exponent_at(1))) {
    type = take(1, G::NUMBER);
    skip_digits();
  }
  if (exponent_at(0)) {
    type = take(2, G::NUMBER);
    skip_digits();
  }
  const char* const digits_end = next_;
  if ((previous_type_ == G::MINUS && touches_previous_) || peek(0) == '{' || peek(0) == '$')
    skip_word_with_holes();
  return next_ == digits_end ? type : size_t{G::IDENTIFIER};
}

size_t Lexer::scan_quoted() {
  const char quote = *next_;
  const bool triple = quote != '`' && peek(1) == quote && peek(2) == quote;
  const std::string_view text = rest();
  size_t at = triple ? 3 : 1;
  if (const size_t field = quote != '`' ? positional_length(text.substr(at)) : 0; field > 0)
    has_hole_ = peek(at + field) == quote || text.substr(at + field).starts_with(" 0") ||
                text.substr(at + field).starts_with(" 23");
  while (at < text.size()) {
    const char c = text[at];
    if (is_plain_in_quotes(c)) {
      at = static_cast<size_t>(skip_while<is_plain_in_quotes>(&text[at], end_) - next_);
      continue;
    }
    if (c == quote && (!triple || text.substr(at, 3) == text.substr(0, 3))) {
      return take(at + (triple ? 3 : 1), quote == '`' ? G::QUOTED_NAME : G::STRING);
    }
    if (c == '\n' && !triple) break;
    const size_t hole = c == '{' || c == '$' ? hole_length(text.substr(at), true) : 0;
    if (hole != 0) has_hole_ = true;
    at += hole != 0 ? hole : 1 + static_cast<size_t>(c == '\\');
  }
  // The quote is unclosed. Stop at a semicolon on the line, so that the next statement is still read.
  const std::string_view unclosed = text.substr(0, at);
  return take(triple ? unclosed.size() : std::min(unclosed.rfind(';'), unclosed.size()), G::INVALID);
}

size_t Lexer::scan_marker() {
  has_hole_ = true;
  if (rest().starts_with("{%")) {
    const size_t length = delimited_length("%}", tag_never_closed_);
    return length == 0 ? take(2, G::INVALID) : take(length, G::TEMPLATE_TAG);
  }
  size_t length = marker_length();
  if (length == 0 && *next_ == '$' && (is_letter(peek(1)) || peek(1) == '_')) {
    for (length = 1; is_word_char(peek(length));) ++length;
  }
  if (length == 0) {
    has_hole_ = peek(1) == '{';
    return take(1, G::STRAY);
  }
  if (is_control_action(rest().substr(0, length))) return take(length, G::TEMPLATE_TAG);
  const char* const hole_end = next_ += length;
  skip_word_with_holes();
  return next_ == hole_end ? G::HOLE : G::IDENTIFIER;
}

size_t Lexer::scan_angle_bracket() {
  const char second = peek(1);
  if (*next_ == '>') {
    // Inside ARRAY<STRUCT<...>> each `>` closes a type.
    if (open_type_brackets_ > 0) {
      --open_type_brackets_;
      return take(1, G::GT);
    }
    if (second == '=') return take(2, G::GE);
    return second == '>' ? take(2, G::SHIFT_RIGHT) : take(1, G::GT);
  }
  if (previous_type_ == G::ARRAY || previous_type_ == G::STRUCT || previous_type_ == G::RANGE) {
    ++open_type_brackets_;
    return take(1, G::LT);
  }
  if (second == '=') return take(2, G::LE);
  if (second == '>') return take(2, G::NE);
  return second == '<' ? take(2, G::SHIFT_LEFT) : take(1, G::LT);
}

size_t Lexer::scan_punctuation() {
  if (const size_t type = kLoneCharacters[static_cast<unsigned char>(*next_)]; type != 0)
    return take(1, type);
  const char second = peek(1);
  switch (*next_) {
    case ';': return take(1, G::SEMICOLON);
    case '.': return take(1, G::DOT);
    case '*': return take(1, G::STAR);
    case '/': return second == '*' ? take(rest().size(), G::INVALID) : take(1, G::SLASH);
    case '-': return second == '>' ? take(2, G::LAMBDA_ARROW) : take(1, G::MINUS);
    case '=': return second == '>' ? take(2, G::NAMED_ARROW) : take(1, G::EQ);
    case '!': return second == '=' ? take(2, G::NE) : take(1, G::STRAY);
    case '|':
      if (second == '|') return take(2, G::CONCAT);
      return second == '>' ? take(2, G::PIPE) : take(1, G::BAR);
    default: return take(character_length(rest()), G::STRAY);
  }
}

}  // namespace prunelint
