#include "syntax/prediction_cache.h"

namespace prunelint {
namespace {

constexpr size_t kMaxLookahead = 4;
constexpr size_t kMaxRows = 4096;

}  // namespace

void PredictionCache::attach(antlr4::atn::ParserATNSimulator* simulator, size_t token_types,
                             size_t decisions) {
  simulator_ = simulator;
  row_size_ = token_types;
  table_.reserve(kMaxRows * row_size_);
  table_.resize(decisions * row_size_);
  use_full_context(false);
}

void PredictionCache::use_full_context(bool full) {
  full_context_ = full;
  simulator_->setPredictionMode(full ? antlr4::atn::PredictionMode::LL : antlr4::atn::PredictionMode::SLL);
}

size_t PredictionCache::predict_and_remember(LexemeStream* input, size_t decision,
                                             antlr4::ParserRuleContext* context) {
  const size_t alternative = simulator_->adaptivePredict(input, decision, context);
  const size_t first = input->index();
  const size_t last = input->furthest();
  const bool has_room = table_.size() / row_size_ + kMaxLookahead < kMaxRows;
  if (full_context_ || last - first >= kMaxLookahead || last >= input->size() || !has_room)
    return alternative;

  size_t row = decision * row_size_;
  for (size_t index = first; index < last; ++index) {
    const size_t slot = row + input->type_at(index);
    if (table_[slot] >= 0) {
      table_[slot] = static_cast<int16_t>(-static_cast<int>(table_.size() / row_size_));
      table_.resize(table_.size() + row_size_);
    }
    row = static_cast<size_t>(-table_[slot]) * row_size_;
  }
  table_[row + input->type_at(last)] = static_cast<int16_t>(alternative);
  return alternative;
}

}  // namespace prunelint
