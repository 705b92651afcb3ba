#pragma once

#include <atn/ParserATNSimulator.h>

#include <cstdint>
#include <vector>

#include "syntax/lexeme_stream.h"

namespace prunelint {

// A flat table in front of adaptivePredict, whose own DFA takes locks and hashes each edge.
// Without predicates, an SLL prediction depends on nothing but the tokens it looked at.
class PredictionCache {
 public:
  void attach(antlr4::atn::ParserATNSimulator* simulator, size_t token_types, size_t decisions);

  // Full LL depends on the rule stack, and so bypasses the table.
  void use_full_context(bool full);

  // NOLINTNEXTLINE(readability-identifier-naming): the generated parser calls it by this name
  size_t adaptivePredict(LexemeStream* input, size_t decision, antlr4::ParserRuleContext* context) {
    if (!full_context_) {
      size_t row = decision * row_size_;
      for (size_t index = input->index(); index < input->size(); ++index) {
        const int16_t entry = table_[row + input->type_at(index)];
        if (entry > 0) return static_cast<size_t>(entry);
        if (entry == 0) break;
        row = static_cast<size_t>(-entry) * row_size_;
      }
    }
    return predict_and_remember(input, decision, context);
  }

 private:
  size_t predict_and_remember(LexemeStream* input, size_t decision, antlr4::ParserRuleContext* context);

  antlr4::atn::ParserATNSimulator* simulator_ = nullptr;
  bool full_context_ = false;
  size_t row_size_ = 0;
  // Each row maps a token type to an alternative, to 0 if unseen, or to minus the row for the next token.
  std::vector<int16_t> table_;
};

}  // namespace prunelint
