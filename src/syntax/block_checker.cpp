#include "syntax/block_checker.h"

#include <algorithm>

#include "text/input_limits.h"

namespace prunelint {
namespace {

std::string_view closer_of(size_t keyword) {
  switch (keyword) {
    case G::IF: return "`END IF`";
    case G::CASE: return "`END CASE`";
    case G::LOOP: return "`END LOOP`";
    case G::WHILE: return "`END WHILE`";
    case G::FOR: return "`END FOR`";
    case G::REPEAT: return "`UNTIL ... END REPEAT`";
    default: return "`END`";
  }
}

}  // namespace

void BlockChecker::check(const G::StepContext& step) {
  const ParseNode& node = *step.last_child;
  const Lexeme& first = node.first();
  if (node.as<G::BlockStartContext>() != nullptr || first.type == G::IF || first.type == G::CASE) {
    open(first.type, first.text);
  } else if (node.as<G::CreateContext>() != nullptr && node.last().type == G::BEGIN) {
    open(G::BEGIN, node.last().text);
  } else if (node.as<G::BranchStartContext>() != nullptr) {
    switch (first.type) {
      case G::ELSE: expect_open({G::IF, G::CASE}, first.text); break;
      case G::ELSEIF: expect_open({G::IF}, first.text); break;
      case G::WHEN: expect_open({G::CASE}, first.text); break;
      default: expect_open({G::BEGIN}, first.text);
    }
  } else if (const auto* end = node.child<G::BlockEndContext>()) {
    expect_open({end->closes == nullptr ? size_t{G::BEGIN} : type_of(end->closes)}, end->source());
    if (!open_.empty()) open_.pop_back();
  }
}

void BlockChecker::open(size_t keyword, std::string_view where) {
  if (sure_ && open_.size() == limits::kNesting) refuse_nesting();
  open_.push_back({keyword, where});
}

void BlockChecker::expect_open(std::initializer_list<size_t> keywords, std::string_view where) const {
  if (!sure_) return;
  if (open_.empty()) throw Malformed{where, "a statement"};
  if (std::ranges::find(keywords, open_.back().keyword) == keywords.end()) {
    throw Malformed{where, closer_of(open_.back().keyword)};
  }
}

std::optional<Malformed> BlockChecker::take_unclosed() {
  if (!std::exchange(sure_, false) || open_.empty()) return std::nullopt;
  return Malformed{open_.back().where, closer_of(open_.back().keyword)};
}

}  // namespace prunelint
