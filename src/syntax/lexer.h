#pragma once

#include <string_view>
#include <vector>

#include "syntax/lexeme.h"

namespace prunelint {

// The tokens up to and including a semicolon. At the end of the text an empty one is added.
struct Chunk {
  std::vector<Lexeme> tokens;
  bool templated = false;  // a template marker stands outside strings
  bool invalid = false;    // a token is INVALID
  bool too_deep = false;
  bool too_long = false;  // the tokens past the limit are dropped
};

// Works on bytes, so any encoding of comments and strings passes through.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : next_(text.data()), end_(text.data() + text.size()) {}

  // Returns false at the end of the text.
  bool next_chunk(Chunk& chunk);
  // It is empty at the end of the text.
  std::string_view next_token();
  std::string_view rest() const { return {next_, end_}; }

 private:
  char peek(size_t ahead) const { return static_cast<size_t>(end_ - next_) > ahead ? next_[ahead] : '\0'; }
  size_t take(size_t length, size_t type);

  void take_common_tokens(Chunk& chunk, size_t& depth);
  void skip_trivia();
  size_t scan();
  size_t scan_word();
  size_t scan_number();
  size_t scan_quoted();
  size_t scan_marker();
  size_t scan_angle_bracket();
  size_t scan_punctuation();
  void skip_word_with_holes();
  size_t marker_length();
  size_t delimited_length(std::string_view closer, bool& never_closed) const;

  const char* next_;
  const char* end_;
  size_t previous_type_ = 0;
  bool touches_previous_ = false;
  bool has_hole_ = false;
  size_t open_type_brackets_ = 0;
  // These remember failed searches to the end of the text, so that none is repeated.
  size_t unclosed_holes_ = 0;
  bool tag_never_closed_ = false;
  bool comment_never_closed_ = false;
};

}  // namespace prunelint
