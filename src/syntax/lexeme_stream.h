#pragma once

#include <TokenStream.h>

#include <algorithm>
#include <span>
#include <string>

#include "syntax/lexeme.h"

namespace prunelint {

// One statement's tokens, the last of them a semicolon.
class LexemeStream final : public antlr4::TokenStream {
 public:
  void open(std::span<Lexeme> tokens) {
    tokens_ = tokens;
    position_ = 0;
    furthest_ = 0;
  }

  size_t type_at(size_t index) const { return index < tokens_.size() ? tokens_[index].type : Lexeme::EOF; }
  Lexeme* at(size_t index) const { return &tokens_[std::min(index, tokens_.size() - 1)]; }

  // Prediction reads ahead and seeks back, so a seek tells how far it looked.
  size_t furthest() const { return furthest_; }

  size_t LA(ssize_t offset) override { return type_at(index_of(offset)); }
  Lexeme* LT(ssize_t offset) override { return at(index_of(offset)); }
  Lexeme* get(size_t index) const override { return at(index); }
  void consume() override { ++position_; }
  void skip(size_t count) { position_ += count; }
  size_t index() override { return position_; }
  size_t size() override { return tokens_.size(); }
  ssize_t mark() override {
    furthest_ = position_;
    return 0;
  }
  void release(ssize_t /*marker*/) override {}
  void seek(size_t index) override {
    furthest_ = std::max(furthest_, position_);
    position_ = index;
  }

  std::string getSourceName() const override { return {}; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  size_t index_of(ssize_t offset) const {
    return position_ + static_cast<size_t>(offset > 0 ? offset - 1 : offset);
  }

  std::span<Lexeme> tokens_;
  size_t position_ = 0;
  size_t furthest_ = 0;
};

}  // namespace prunelint
