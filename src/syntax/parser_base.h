#pragma once

#include <Parser.h>
#include <RecognitionException.h>
#include <misc/IntervalSet.h>

#include <span>

#include "syntax/arena.h"
#include "syntax/lexeme_stream.h"
#include "syntax/parse_node.h"
#include "syntax/prediction_cache.h"

namespace prunelint {

// The first token that the grammar cannot take. Parsing stops there; nothing is recovered inside a statement.
struct Mismatch {
  const Lexeme* found;
  antlr4::misc::IntervalSet expected;
  antlr4::misc::IntervalSet possible;  // It includes what skipped optional parts could have taken.
};

[[noreturn]] void refuse_nesting();

enum class Care : uint8_t {
  kShortcuts,  // A mismatch may not know all that was expected.
  kEveryRule,
  kFullContext,  // It predicts by full LL, which is slow.
};

// The superclass of the generated parser. That code calls the runtime through unqualified names, so the
// members below stand in for the stock ones with inline versions that neither allocate nor resynchronise.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class ParserBase : public antlr4::Parser {
 public:
  explicit ParserBase(antlr4::TokenStream* input);

  // Points the parser at a statement and frees the previous tree.
  void open(std::span<Lexeme> tokens, Care care);

  Lexeme* match(size_t type) final {
    if (_input->LA(1) != type) mismatch();
    return consume();
  }

  Lexeme* consume() final {
    last_state_ = getState();
    last_context_ = _ctx;
    _input->consume();
    return _input->LT(-1);
  }

  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t /*rule*/) final {
    if (++depth_ > kMaxRuleDepth) refuse_nesting();
    setState(state);
    auto* node = static_cast<ParseNode*>(context);
    if (auto* parent = static_cast<ParseNode*>(_ctx)) {
      (parent->last_child == nullptr ? parent->first_child : parent->last_child->next_sibling) = node;
      parent->last_child = node;
    }
    node->start = _input->LT(1);
    _ctx = node;
  }

  void exitRule() {
    --depth_;
    _ctx->stop = _input->LT(-1);
    setState(_ctx->invokingState);
    _ctx = static_cast<antlr4::ParserRuleContext*>(_ctx->parent);
  }

  void enterOuterAlt(antlr4::ParserRuleContext* /*context*/, size_t /*alternative*/) final {}

 protected:
  // Ends the rule that has just been entered after that many tokens, unless it is none. Returns whether it
  // did.
  bool take_whole_rule(size_t tokens) {
    if (tokens == 0 || !takes_shortcuts_) return false;
    _input->skip(tokens);
    last_context_ = nullptr;
    exitRule();
    return true;
  }

  struct NodePool {
    Arena arena;

    template <typename Context>
    Context* createInstance(antlr4::ParserRuleContext* parent, size_t state) {
      auto* node = arena.make<Context>(parent, state);
      node->tag = &ParseNode::kTag<Context>;
      return node;
    }
  };

  struct Bail {
    Bail* operator->() { return this; }
    static void sync(ParserBase* /*parser*/) {}
    static void reportMatch(ParserBase* /*parser*/) {}
    static void recover(ParserBase* /*parser*/, const std::exception_ptr& /*error*/) {}
    [[noreturn]] static Lexeme* recoverInline(ParserBase* parser) { parser->mismatch(); }
    [[noreturn]] static void reportError(ParserBase* parser, const antlr4::RecognitionException& error);
  };

  template <typename Simulator>
  PredictionCache* getInterpreter() {
    return &predictions_;
  }

  LexemeStream* _input;
  NodePool _tracker;
  Bail _errHandler;

 private:
  static constexpr size_t kMaxRuleDepth = 5'000;

  [[noreturn]] void mismatch();

  PredictionCache predictions_;
  bool attached_ = false;
  bool takes_shortcuts_ = false;
  size_t depth_ = 0;
  // These record the parser's state when it took the latest token.
  size_t last_state_ = 0;
  antlr4::ParserRuleContext* last_context_ = nullptr;
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

}  // namespace prunelint
