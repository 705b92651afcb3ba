// Operators: Boolean structure, tests and arithmetic.
#include <algorithm>

#include "syntax/lowering.h"
#include "text/input_limits.h"
#include "text/source_file.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

constexpr int kTightestLevel = 5;

int precedence(size_t operator_type) {
  switch (operator_type) {
    case G::BAR: return 0;
    case G::CARET: return 1;
    case G::AMPERSAND: return 2;
    case G::SHIFT_LEFT:
    case G::SHIFT_RIGHT: return 3;
    case G::PLUS:
    case G::MINUS: return 4;
    default: return kTightestLevel;
  }
}

ast::Operator operator_of(size_t type) {
  switch (type) {
    case G::PLUS: return ast::Operator::kPlus;
    case G::MINUS: return ast::Operator::kMinus;
    case G::STAR: return ast::Operator::kTimes;
    case G::CONCAT: return ast::Operator::kConcat;
    default: return ast::Operator::kOther;
  }
}

}  // namespace

Expr* Lowering::make(Kind kind, std::string_view source, Exprs children) {
  auto* result = arena_.make<Expr>();
  result->kind = kind;
  result->source = source;
  result->children = children;
  ast::Traits& traits = result->traits;
  for (const Expr* child : children) {
    traits.name |= child->traits.name;
    traits.hole |= child->traits.hole;
    traits.query |= child->traits.query;
    traits.aggregate |= child->traits.aggregate;
    traits.window |= child->traits.window;
    result->depth = std::max(result->depth, static_cast<uint16_t>(child->depth + 1));
  }
  // One level of brackets can hold an OR, an AND and a test.
  if (result->depth > 3 * limits::kNesting) refuse_nesting();
  return result;
}

const Expr* Lowering::expr(const G::ExprContext* node) { return node == nullptr ? nullptr : lower(*node); }

Lowering::Exprs Lowering::exprs(const ParseNode* node) {
  return each<G::ExprContext>(node, [this](const G::ExprContext& child) { return expr(&child); });
}

Expr* Lowering::junction(Kind kind, Exprs operands) {
  return make(kind, spanning(operands.front()->source, operands.back()->source), arena_.copy(operands));
}

Expr* Lowering::lower(const G::ExprContext& node) {
  if (node.first_child == nullptr) {
    Expr* constant = literal(node.first());
    return constant != nullptr ? constant : dotted_name(node.first(), node.last());
  }
  if (node.first_child == node.last_child) return predicate(*node.child<G::PredicateContext>());
  std::vector<const Expr*> alternatives;
  std::vector<const Expr*> conjuncts;
  for (const auto& child : node.all<G::PredicateContext>()) {
    conjuncts.push_back(predicate(child));
    if (child.next_sibling != nullptr && child.next_sibling->before().type == G::AND) continue;
    if (child.next_sibling == nullptr && alternatives.empty()) return junction(Kind::kAnd, conjuncts);
    alternatives.push_back(conjuncts.size() == 1 ? conjuncts[0] : junction(Kind::kAnd, conjuncts));
    conjuncts.clear();
  }
  return junction(Kind::kOr, alternatives);
}

Expr* Lowering::predicate(const G::PredicateContext& node) {
  const auto& left = *node.child<G::ValueContext>();
  Expr* result = value(left);
  for (const auto& tail : node.all<G::TestContext>()) result = test(result, tail);
  for (const Lexeme* word = &left.first(); word != &node.first();) {
    --word;
    result = make(Kind::kNot, spanning(word->text, result->source), list<const Expr*>({result}));
  }
  return result;
}

Expr* Lowering::test(const Expr* left, const G::TestContext& node) {
  const std::string_view source = spanning(left->source, node.source());
  const size_t op = type_of(node.op);
  const auto* right = node.child<G::ValueContext>();
  const bool negated = node.negated != nullptr;
  Expr* result = nullptr;
  if (const auto* candidates = node.child<G::CandidatesContext>()) {
    result = membership(left, *candidates, source);
    if (op == G::LIKE && result->query == nullptr) result->kind = Kind::kLike;
  } else if (right == nullptr) {
    const size_t what = type_of(node.what);
    result =
        make(what == G::NULL_ || what == G::UNKNOWN ? Kind::kIsNull : Kind::kIsBool, source, list({left}));
    result->text = node.last().text;
  } else if (op == G::BETWEEN) {
    const auto& upper = *node.last_child->as<G::ValueContext>();
    result = make(Kind::kBetween, source, list<const Expr*>({left, value(*right), value(upper)}));
  } else {
    result =
        make(op == G::LIKE ? Kind::kLike : Kind::kCompare, source, list<const Expr*>({left, value(*right)}));
    if (op == G::IS) {
      result->compare = negated ? ast::Compare::kNotDistinct : ast::Compare::kDistinct;
      return result;
    }
    // The grammar lists these tokens in the order of ast::Compare.
    if (op != G::LIKE) result->compare = static_cast<ast::Compare>(op - G::EQ);
  }
  result->negated = negated;
  return result;
}

Expr* Lowering::membership(const Expr* left, const G::CandidatesContext& node, std::string_view source) {
  if (const auto* array = node.child<G::ArgumentsContext>()) {
    const Exprs given = arguments(array);
    if (given.empty()) throw Malformed{array->last().text, "an array"};
    return make(Kind::kInArray, source, list({left, given[0]}));
  }
  const Expr* inside = parenthesized(*node.child<G::ParenthesizedContext>());
  if (inside->kind == Kind::kScalarQuery)
    return subquery(Kind::kInQuery, source, inside->query, list({left}));
  if (inside->kind != Kind::kTuple || inside->parenthesized)
    return make(Kind::kInList, source, list({left, inside}));
  std::vector<const Expr*> operands{left};
  operands.insert(operands.end(), inside->children.begin(), inside->children.end());
  return make(Kind::kInList, source, arena_.copy(operands));
}

Expr* Lowering::value(const G::ValueContext& node) {
  const ParseNode* next = node.first_child;
  return next == node.last_child ? operand(*next->as<G::OperandContext>()) : arithmetic(next, 0);
}

// Takes the operands from `next` on that are joined at this precedence level or tighter.
Expr* Lowering::arithmetic(const ParseNode*& next, int level) {
  if (level > kTightestLevel)
    return operand(*std::exchange(next, next->next_sibling)->as<G::OperandContext>());
  const auto continues = [&] { return next != nullptr && precedence(next->before().type) == level; };
  Expr* first = arithmetic(next, level + 1);
  if (!continues()) return first;
  std::vector<const Expr*> terms{first};
  while (continues()) {
    const ast::Operator op = operator_of(next->before().type);
    Expr* term = arithmetic(next, level + 1);
    term->op = op;
    terms.push_back(term);
  }
  return junction(Kind::kArithmetic, terms);
}

}  // namespace prunelint
