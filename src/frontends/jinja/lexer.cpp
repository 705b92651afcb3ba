#include "frontends/jinja/lexer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "Jinja.h"
#include "frontends/jinja/template.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"
#include "text/unicode.h"

namespace prunelint::jinja {
namespace {

using G = grammar::Jinja;
using Spelled = std::pair<std::string_view, size_t>;

constexpr size_t kNone = std::string_view::npos;

constexpr auto kTags = std::to_array<Spelled>({
    {"if", G::TAG_IF},           {"elif", G::TAG_ELIF},         {"else", G::TAG_ELSE},
    {"endif", G::TAG_ENDIF},     {"for", G::TAG_FOR},           {"endfor", G::TAG_ENDFOR},
    {"set", G::TAG_SET},         {"endset", G::TAG_ENDSET},     {"do", G::TAG_DO},
    {"macro", G::TAG_MACRO},     {"endmacro", G::TAG_ENDMACRO}, {"call", G::TAG_CALL},
    {"endcall", G::TAG_ENDCALL}, {"filter", G::TAG_FILTER},     {"endfilter", G::TAG_ENDFILTER},
    {"with", G::TAG_WITH},       {"endwith", G::TAG_ENDWITH},   {"break", G::TAG_JUMP},
    {"continue", G::TAG_JUMP},   {"import", G::TAG_IMPORT},     {"from", G::TAG_IMPORT},
    {"include", G::TAG_INCLUDE}, {"extends", G::TAG_INCLUDE},
});

constexpr auto kBlocks =
    std::to_array<std::string_view>({"snapshot", "materialization", "test", "data_test", "docs", "block"});

constexpr auto kWords = std::to_array<Spelled>({
    {"and", G::AND},
    {"or", G::OR},
    {"not", G::NOT},
    {"if", G::IF},
    {"else", G::ELSE},
    {"in", G::IN_},
    {"is", G::IS},
});

constexpr auto kBeforeOperand =
    std::to_array<size_t>({G::OUTPUT_OPEN, G::LPAREN, G::LBRACKET, G::COMMA, G::ASSIGN, G::TILDE, G::PLUS,
                           G::IN_, G::TAG_IF, G::TAG_ELIF, G::IF, G::AND, G::OR});

// Where one token is a prefix of another, the longer comes first.
constexpr auto kPunctuation = std::to_array<Spelled>({
    {"(", G::LPAREN},     {")", G::RPAREN},      {",", G::COMMA},       {".", G::DOT},
    {"[", G::LBRACKET},   {"]", G::RBRACKET},    {"{", G::LBRACE},      {"}", G::RBRACE},
    {":", G::COLON},      {"|", G::BAR},         {"~", G::TILDE},       {"==", G::COMPARISON},
    {"=", G::ASSIGN},     {"!=", G::COMPARISON}, {"<=", G::COMPARISON}, {">=", G::COMPARISON},
    {"<", G::COMPARISON}, {">", G::COMPARISON},  {"+", G::PLUS},        {"-", G::MINUS},
    {"**", G::POWER},     {"*", G::STAR},        {"//", G::DIVISION},   {"/", G::DIVISION},
    {"%", G::DIVISION},
});

size_t type_in(std::span<const Spelled> table, std::string_view word) {
  const auto found = std::ranges::find(table, word, &Spelled::first);
  return found == table.end() ? 0 : found->second;
}

size_t find_markup(std::string_view source, size_t from) {
  for (size_t at = source.find('{', from); at != kNone && at + 1 < source.size();
       at = source.find('{', at + 1)) {
    if (source[at + 1] == '{' || source[at + 1] == '%' || source[at + 1] == '#') return at;
  }
  return kNone;
}

bool continues_name(char c) { return is_word_char(c) || static_cast<unsigned char>(c) >= 0x80; }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  std::vector<Lexeme> run() {
    for (size_t opener = find_markup(source_, 0); opener != kNone; opener = find_markup(source_, at_)) {
      take_text(opener);
      at_ = after_opener(opener);
      if (source_[opener + 1] == '#') {
        skip_comment(opener);
      } else if (source_[opener + 1] == '{') {
        add(G::OUTPUT_OPEN, opener);
        scan_inside(opener, "}}", G::OUTPUT_CLOSE);
      } else {
        scan_tag(opener);
      }
    }
    take_text(source_.size());
    add(G::END, at_);
    return std::move(tokens_);
  }

 private:
  char at(size_t offset) const { return offset < source_.size() ? source_[offset] : '\0'; }
  size_t after_opener(size_t opener) const {
    return opener + (at(opener + 2) == '-' || at(opener + 2) == '+' ? 3 : 2);
  }

  [[noreturn]] void fail(std::string message, size_t start, size_t length) const {
    throw SyntaxError{std::move(message), source_.substr(start, length)};
  }

  void add(size_t type, size_t start) {
    if (tokens_.size() == limits::kStatementTokens) {
      throw SyntaxError{formatted("the template is past the limit of {} tokens", tokens_.size()),
                        source_.substr(start, 1), true};
    }
    tokens_.emplace_back(type, source_.substr(start, at_ - start));
  }

  template <typename Fits>
  std::string_view skip(Fits fits) {
    const size_t start = at_;
    while (at_ < source_.size() && fits(source_[at_])) ++at_;
    return source_.substr(start, at_ - start);
  }

  void take_text(size_t end) {
    std::string_view text = source_.substr(at_, end - at_);
    while (at(end + 2) == '-' && !text.empty() && is_space(text.back())) text.remove_suffix(1);
    if (!text.empty()) tokens_.emplace_back(G::TEXT, text);
    at_ = end;
  }

  // Moves past `%}` or the like, if that is next.
  bool take_closer(std::string_view closer, size_t type) {
    const size_t start = at_;
    const bool trims = at(start) == '-';
    const size_t sign = trims || (at(start) == '+' && closer == "%}") ? 1 : 0;
    if (!source_.substr(start + sign).starts_with(closer)) return false;
    at_ += sign + closer.size();
    if (type != 0) add(type, start);
    if (trims) skip(is_space);
    return true;
  }

  void skip_comment(size_t opener) {
    const size_t close = source_.find("#}", at_);
    if (close == kNone) fail("expected `#}`, found a comment that is never closed", opener, 2);
    at_ = close + 2;
    if (source_[close - 1] == '-') skip(is_space);
  }

  void scan_raw(size_t opener) {
    skip(is_space);
    if (!take_closer("%}", 0)) fail("expected `%}` after `raw`", opener, 2);
    const size_t start = at_;
    for (size_t tag = source_.find("{%", start); tag != kNone; tag = source_.find("{%", tag + 2)) {
      at_ = after_opener(tag);
      skip(is_space);
      if (skip(is_word_char) != "endraw") continue;
      skip(is_space);
      if (!take_closer("%}", 0)) continue;
      const size_t end = std::exchange(at_, start);
      take_text(tag);
      at_ = end;
      return;
    }
    fail("expected `{% endraw %}` to close this block", opener, 2);
  }

  // Text that was pasted from a page often has these two spaces in it.
  void skip_white_space() {
    for (skip(is_space);
         source_.substr(at_).starts_with("\u00A0") || source_.substr(at_).starts_with("\u3000");
         skip(is_space))
      at_ += character_length(source_.substr(at_));
  }

  void scan_tag(size_t opener) {
    skip_white_space();
    const std::string_view word = skip(is_word_char);
    if (word == "raw") {
      scan_raw(opener);
      return;
    }
    size_t type = type_in(kTags, word);
    if (std::ranges::find(kBlocks, word.substr(word.starts_with("end") ? 3 : 0)) != kBlocks.end())
      type = word.starts_with("end") ? G::TAG_ENDBLOCK : G::TAG_BLOCK;
    if (type == 0)
      fail(formatted("expected a Jinja tag, found `{}`", excerpt(word, 30)), opener, at_ - opener);
    add(type, opener);
    scan_inside(opener, "%}", G::CLOSE);
  }

  void scan_inside(size_t opener, std::string_view closer, size_t closer_type) {
    // Only a brace can be mistaken for part of the closer.
    size_t braces = 0;
    while (true) {
      skip_white_space();
      if (at_ == source_.size())
        fail(formatted("expected `{}`, found a tag that is never closed", closer), opener, 2);
      if ((braces == 0 || closer == "%}") && take_closer(closer, closer_type)) return;
      const size_t start = at_;
      const size_t type = scan_token();
      if (type == G::LBRACE) ++braces;
      if (type == G::RBRACE && braces > 0) --braces;
      add(type, start);
    }
  }

  size_t scan_token() {
    const char c = source_[at_];
    const bool follows_dot = tokens_.back().type == G::DOT;
    if (c == '\'' || c == '"') return scan_string();
    if (is_digit(c)) return scan_number(follows_dot);
    if (continues_name(c)) {
      const size_t keyword = type_in(kWords, skip(continues_name));
      // Jinja has no reserved words, and a generic test may well call its argument `in`.
      const bool is_operand =
          keyword == G::IN_ && std::ranges::find(kBeforeOperand, tokens_.back().type) != kBeforeOperand.end();
      return keyword == 0 || follows_dot || is_operand ? size_t{G::NAME} : keyword;
    }
    for (const auto& [text, type] : kPunctuation) {
      if (c != text[0] || !source_.substr(at_).starts_with(text)) continue;
      at_ += text.size();
      return type;
    }
    fail(formatted("expected Jinja or the end of its tag, found `{}`", printable(source_.substr(at_, 1))),
         at_, 1);
  }

  size_t scan_string() {
    const size_t start = at_++;
    while (at_ < source_.size() && source_[at_] != source_[start]) at_ += source_[at_] == '\\' ? 2 : 1;
    if (at_++ >= source_.size())
      fail("expected a closing quote, found a string that is never closed", start, 1);
    return G::STRING;
  }

  size_t scan_number(bool whole) {
    const auto in_number = [](char c) { return is_digit(c) || c == '_'; };
    skip(in_number);
    const size_t digits_end = at_;
    if (!whole && at(at_) == '.' && is_digit(at(at_ + 1))) {
      ++at_;
      skip(in_number);
    }
    const size_t exponent = at_ + (at(at_ + 1) == '+' || at(at_ + 1) == '-' ? 2 : 1);
    if (!whole && to_lower(at(at_)) == 'e' && is_digit(at(exponent))) {
      at_ = exponent;
      skip(in_number);
    }
    return at_ == digits_end ? G::INTEGER : G::FLOAT;
  }

  std::string_view source_;
  size_t at_ = 0;
  std::vector<Lexeme> tokens_;
};

}  // namespace

std::vector<Lexeme> tokenize(std::string_view source) { return Lexer(source).run(); }

std::string_view keyword_of(const Lexeme& tag) {
  return tag.text.substr(std::min(tag.text.find_first_not_of("{%-+ \t\r\n\f\v"), tag.text.size()));
}

bool has_markup(std::string_view source) { return find_markup(source, 0) != kNone; }

}  // namespace prunelint::jinja
