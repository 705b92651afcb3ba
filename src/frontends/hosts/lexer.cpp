#include "frontends/hosts/lexer.h"

#include <Host.h>
#include <algorithm>
#include <array>

#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint::hosts {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
// Brackets are followed by recursion, and real code nests them far less deeply.
constexpr size_t kDeepestBrackets = 100;

constexpr auto kPythonKeywords = std::to_array<std::string_view>(
    {"and",    "as", "assert", "class",  "def", "elif", "else",  "except", "for",   "from", "if",
     "import", "in", "is",     "lambda", "not", "or",   "raise", "return", "while", "with", "yield"});

bool is_name_char(char c) { return is_word_char(c) || static_cast<unsigned char>(c) >= 0x80; }

class HostLexer {
 public:
  HostLexer(std::string_view source, Language language)
      : rest_(source), is_python_(language == Language::kPython) {}

  std::vector<Lexeme> run() {
    while (!rest_.empty()) next();
    tokens_.emplace_back(Host::END, rest_);
    return std::move(tokens_);
  }

 private:
  using Host = grammar::Host;

  void skip(size_t length) { rest_.remove_prefix(std::min(length, rest_.size())); }
  size_t last_type() const { return tokens_.empty() ? size_t{Host::MARK} : tokens_.back().type; }
  bool follows_operand() const {
    return last_type() != Host::MARK && last_type() != Host::OPEN && last_type() != Host::DOT;
  }

  void take(size_t type, size_t length) {
    const bool starts_operand =
        type == Host::NAME || type == Host::NUMBER || type == Host::STRING || rest_[0] == '{';
    const bool joins_strings = is_python_ && type == Host::STRING && last_type() == Host::STRING;
    if (last_type() == Host::DOT && type != Host::NAME && type != Host::NUMBER)
      tokens_.back().type = Host::MARK;
    if (starts_operand && follows_operand() && !joins_strings)
      tokens_.emplace_back(Host::MARK, rest_.substr(0, 0));
    tokens_.emplace_back(type, rest_.substr(0, length));
    skip(length);
  }

  void next() {
    const char c = rest_[0];
    if (c == '\n' && (brackets_.empty() || (!is_python_ && brackets_.back() == '{')))
      return take(Host::MARK, 1);
    if (is_space(c)) return skip(1);
    if (c == '\\') return skip(rest_.starts_with("\\\r\n") ? 3 : 2);
    if (c == '#' || (!is_python_ && rest_.starts_with("//"))) return skip(rest_.find('\n'));
    if (!is_python_ && rest_.starts_with("/*")) return skip(std::min(rest_.find("*/", 2), rest_.size()) + 2);
    if (!is_python_ && rest_.starts_with("<<")) return take(Host::STRING, heredoc_length());
    if (c == '"' || (is_python_ && c == '\'')) return take(Host::STRING, string_length(0));
    if (is_name_char(c)) return word();
    if (c == '(' || c == '[' || c == '{') {
      brackets_.push_back(c);
      if (brackets_.size() > kDeepestBrackets)
        throw LimitExceeded("brackets are nested past the limit of 100 levels");
      return take(Host::OPEN, 1);
    }
    if (c == ')' || c == ']' || c == '}') {
      if (!brackets_.empty()) brackets_.pop_back();
      return take(Host::CLOSE, 1);
    }
    const bool is_pair = rest_.size() > 1 && rest_[1] == '=' && c != ',';
    take(c == '.' && follows_operand() ? Host::DOT : Host::MARK, is_pair ? 2 : 1);
  }

  void word() {
    const auto length = static_cast<size_t>(
        std::ranges::find_if_not(rest_,
                                 [this](char c) { return is_name_char(c) || (c == '-' && !is_python_); }) -
        rest_.begin());
    const std::string_view name = rest_.substr(0, length);
    if (is_python_ && length <= 2 && name.find_first_not_of("rRfFbBuU") == kNowhere &&
        rest_.find_first_of("'\"", length) == length)
      return take(Host::STRING, string_length(length));
    const bool is_keyword =
        is_python_ && last_type() != Host::DOT && std::ranges::binary_search(kPythonKeywords, name);
    take(is_keyword ? Host::MARK : (is_digit(name[0]) ? Host::NUMBER : Host::NAME), length);
  }

  size_t string_length(size_t prefix) const {
    const bool is_triple = is_python_ && rest_.substr(prefix).starts_with(std::string(3, rest_[prefix]));
    const std::string_view quote = rest_.substr(prefix, is_triple ? 3 : 1);
    const bool has_fields = !is_triple && rest_.substr(0, prefix).find_first_of("fF") != kNowhere;
    for (size_t at = prefix + quote.size(); at < rest_.size() && (is_triple || rest_[at] != '\n'); ++at) {
      const std::string_view ahead = rest_.substr(at);
      if (ahead.starts_with(quote)) return at + quote.size();
      if (ahead[0] == '\\') at += ahead.starts_with("\\\r\n") ? 2 : 1;
      // Since Python 3.12, a field may hold the quote of its own string.
      if (has_fields && ahead[0] == '{')
        at += std::max<size_t>(ahead.starts_with("{{") ? 2 : field_length(ahead), 1) - 1;
      if (is_python_) continue;
      if (ahead.starts_with("$${") || ahead.starts_with("%%{")) at += 2;
      if (ahead.starts_with("${") || ahead.starts_with("%{")) at += field_length(ahead.substr(1));
    }
    throw Unreadable{rest_.substr(0, 1)};
  }

  size_t heredoc_length() const {
    const size_t first_line = std::min(rest_.find('\n'), rest_.size());
    const size_t opener = rest_.starts_with("<<-") ? 3 : 2;
    const std::string_view label = trim(rest_.substr(opener, first_line - opener));
    for (size_t start = first_line; start < rest_.size();) {
      const size_t end = std::min(rest_.find('\n', start + 1), rest_.size());
      if (trim(rest_.substr(start, end - start)) == label) return end;
      start = end;
    }
    throw Unreadable{rest_.substr(0, 1)};
  }

  std::string_view rest_;
  bool is_python_;
  std::vector<char> brackets_;
  std::vector<Lexeme> tokens_;
};

}  // namespace

std::vector<Lexeme> tokenize(std::string_view source, Language language) {
  return HostLexer(source, language).run();
}

size_t field_length(std::string_view text) {
  constexpr size_t kLongestField = 4'000;
  std::string open;
  for (size_t at = 0; at < std::min(text.size(), kLongestField); ++at) {
    const char c = text[at];
    const bool is_quoted = !open.empty() && open.back() != '{';
    if (is_quoted && c == '\\') {
      ++at;
    } else if (!open.empty() && c == (is_quoted ? open.back() : '}')) {
      open.pop_back();
    } else if (is_quoted ? c == '{' && text[at - 1] == '$' : c == '{' || c == '"' || c == '\'') {
      open += c;
    }
    if (open.empty()) return at + 1;
  }
  return 0;
}

}  // namespace prunelint::hosts
