#pragma once

#include <Token.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace prunelint {

// A token that views the source, small enough to keep a statement's worth in one array.
class Lexeme final : public antlr4::Token {
 public:
  Lexeme(size_t token_type, std::string_view token_text, bool holds_hole = false)
      : text(token_text), type(static_cast<uint16_t>(token_type)), has_hole(holds_hole) {}

  std::string_view text;
  uint16_t type;
  bool has_hole;

  std::string getText() const override { return std::string(text); }
  size_t getType() const override { return type; }
  // Positions come from `text`. The ANTLR runtime calls these only for its own messages, which are unused.
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }
  size_t getTokenIndex() const override { return 0; }
  size_t getStartIndex() const override { return 0; }
  size_t getStopIndex() const override { return 0; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }
  std::string toString() const override { return getText(); }
};

// Returns the text from the start of `first` to the end of `last`.
inline std::string_view text_between(const Lexeme& first, const Lexeme& last) {
  return {first.text.data(), last.text.data() + last.text.size()};
}

}  // namespace prunelint
