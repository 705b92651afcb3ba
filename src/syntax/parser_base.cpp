#include "syntax/parser_base.h"

#include <NoViableAltException.h>
#include <atn/ATN.h>
#include <atn/ATNConfigSet.h>
#include <atn/ATNState.h>
#include <atn/Transition.h>

#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint {

void refuse_nesting() {
  throw LimitExceeded(formatted("nesting is past the limit of {} levels", limits::kNesting));
}

ParserBase::ParserBase(antlr4::TokenStream* input)
    : Parser(input), _input(static_cast<LexemeStream*>(input)) {
  removeErrorListeners();
}

void ParserBase::open(std::span<Lexeme> tokens, Care care) {
  // The generated constructor makes the simulator, after ours has run.
  if (!std::exchange(attached_, true)) {
    predictions_.attach(Parser::getInterpreter<antlr4::atn::ParserATNSimulator>(), getATN().maxTokenType + 1,
                        getATN().getNumberOfDecisions());
  }
  predictions_.use_full_context(care == Care::kFullContext);
  takes_shortcuts_ = care == Care::kShortcuts;
  _input->open(tokens);
  _tracker.arena.reset();
  _ctx = last_context_ = nullptr;
  depth_ = 0;
  setState(antlr4::atn::ATNState::INVALID_STATE_NUMBER);
}

void ParserBase::mismatch() {
  Mismatch mismatch{_input->LT(1), getExpectedTokens(), {}};
  if (last_context_ != nullptr) {
    const antlr4::atn::ATNState* after = getATN().states[last_state_]->transitions[0]->target;
    mismatch.possible = getATN().getExpectedTokens(after->stateNumber, last_context_);
  }
  throw mismatch;
}

void ParserBase::Bail::reportError(ParserBase* parser, const antlr4::RecognitionException& error) {
  const auto* dead_end = dynamic_cast<const antlr4::NoViableAltException*>(&error);
  if (dead_end == nullptr || dead_end->getDeadEndConfigs() == nullptr ||
      dead_end->getOffendingToken() == dead_end->getStartToken()) {
    parser->mismatch();
  }
  // Prediction failed some tokens ahead: what was expected there is what its last states could take.
  antlr4::misc::IntervalSet expected;
  for (const auto& config : dead_end->getDeadEndConfigs()->configs) {
    expected.addAll(parser->getATN().nextTokens(config->state));
  }
  throw Mismatch{static_cast<const Lexeme*>(error.getOffendingToken()), expected, {}};
}

}  // namespace prunelint
