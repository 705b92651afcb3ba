#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "frontends/jinja/lowering.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::jinja {
namespace {

using G = grammar::Jinja;
using Kind = Expr::Kind;

thread_local size_t expression_depth = 0;

std::string_view text_of(const antlr4::Token* token) {
  return token == nullptr ? std::string_view() : static_cast<const Lexeme*>(token)->text;
}

Expr with_children(Kind kind, const ParseNode& node) {
  const Nesting nesting(node);
  Expr result{kind, node.source()};
  for (const ParseNode* child = node.first_child; child != nullptr; child = child->next_sibling)
    result.children.push_back(lower_expr(*child));
  return result;
}

Expr wrapped(Kind kind, Expr operand, const Lexeme& start) {
  Expr result{kind, {start.text.data(), operand.source.data() + operand.source.size()}};
  result.children.push_back(std::move(operand));
  return result;
}

void append_string(std::string_view literal, DerivedText& text) {
  constexpr std::string_view kEscapes = "n\nt\tr\r\\\\''\"\"";
  std::string_view rest = literal.substr(1, literal.size() - 2);
  while (!rest.empty()) {
    const size_t plain = std::min(rest.find('\\'), rest.size());
    text.copy(rest.substr(0, plain), DerivedText::Tie::kQuoted);
    const std::string_view escape = rest.substr(plain, rest.substr(plain).starts_with("\\\r\n") ? 3 : 2);
    rest.remove_prefix(plain + escape.size());
    if (escape.size() < 2 || escape.back() == '\n') continue;
    const size_t known = kEscapes.find(escape[1]);
    const bool is_known = known != std::string_view::npos && known % 2 == 0;
    text.substitute(is_known ? kEscapes.substr(known + 1, 1) : escape, escape);
  }
}

Value number_value(const Lexeme& token) {
  std::string digits(token.text);
  std::erase(digits, '_');
  int64_t whole = 0;
  if (token.type == G::INTEGER &&
      std::from_chars(digits.data(), digits.data() + digits.size(), whole).ec == std::errc())
    return Value::of_int(whole);
  return Value::of_float(std::strtod(digits.c_str(), nullptr));
}

Expr lower_word(const Lexeme& token) {
  const std::string_view word = token.text;
  Expr result{Kind::kConstant, word, word};
  if (word == "true" || word == "True" || word == "false" || word == "False") {
    result.constant = Value::of_bool(word.size() == 4);
  } else if (word == "none" || word == "None") {
    result.constant = None();
  } else {
    result.kind = Kind::kName;
  }
  return result;
}

Expr lower_primary(const ParseNode& node) {
  Expr result{Kind::kConstant, node.source()};
  switch (node.first().type) {
    case G::NAME: return lower_word(node.first());
    case G::LBRACKET: return with_children(Kind::kList, node);
    case G::LBRACE: return with_children(Kind::kDict, node);
    case G::LPAREN: {
      const Nesting nesting(node);
      result = node.first_child == nullptr ? Expr{Kind::kTuple} : lower_expr(*node.first_child);
      result.source = node.source();
      break;
    }
    case G::STRING: {
      DerivedText text;
      for (const Lexeme* token = &node.first(); token <= &node.last(); ++token)
        append_string(token->text, text);
      result.constant = Value::of_text(std::move(text));
      break;
    }
    default: result.constant = number_value(node.first());
  }
  return result;
}

// Appends the steps from `node` on, as far as `takes` them.
template <typename Takes>
Expr chained(Expr value, const ParseNode*& node, Takes takes) {
  if (node == nullptr || !takes(*node)) return value;
  Expr chain{Kind::kChain, value.source};
  chain.children.push_back(std::move(value));
  for (; node != nullptr && takes(*node); node = node->next_sibling) {
    const std::string_view step = chain.children.emplace_back(lower_expr(*node)).source;
    chain.source = {chain.source.data(), step.data() + step.size()};
  }
  return chain;
}

bool is_step(const ParseNode& node) { return node.as<G::StepContext>() != nullptr; }

Expr lower_unary(const ParseNode& node) {
  const ParseNode* next = node.first_child->next_sibling;
  Expr value = lower_primary(*node.first_child);
  const auto minuses = std::ranges::count(&node.first(), &node.first_child->first(), G::MINUS, &Lexeme::type);
  if (minuses % 2 == 1)
    value = wrapped(Kind::kNegate, chained(std::move(value), next, is_step), node.first());
  return chained(std::move(value), next, [](const ParseNode& /*step*/) { return true; });
}

Expr lower_subscript(const ParseNode& node) {
  const Nesting nesting(node);
  Expr result{Kind::kIndex, node.source()};
  result.children.emplace_back().constant = None();
  const ParseNode* child = node.first_child;
  for (const Lexeme* token = &node.first() + 1; token < &node.last(); ++token) {
    if (child != nullptr && token == &child->first()) {
      result.children.back() = lower_expr(*child);
      token = &child->last();
      child = child->next_sibling;
    } else {
      result.kind = Kind::kSlice;
      result.children.emplace_back().constant = None();
    }
  }
  return result;
}

// A filter or a test, with the arguments that follow its name.
Expr lower_applied(Kind kind, std::string_view name, const ParseNode& node) {
  Expr result{kind, node.source(), name};
  const ParseNode* argument = node.first_child;
  if (argument == nullptr) return result;
  if (argument->as<G::ArgumentsContext>() != nullptr) {
    result.children = lower_expr(*argument).children;
  } else {
    const ParseNode* steps = argument->next_sibling;
    result.children.push_back(chained(lower_primary(*argument), steps, is_step));
  }
  return result;
}

Expr lower_operators(Kind kind, const ParseNode& node) {
  Expr result = with_children(kind, node);
  const ParseNode* operand = node.first_child;
  for (size_t i = 1; i < result.children.size(); ++i) {
    operand = operand->next_sibling;
    const Lexeme& sign = operand->before();
    result.children[i].lead = sign.type == G::IN_ && (&sign - 1)->type == G::NOT ? "not in" : sign.text;
  }
  return result;
}

// Whether a rule only passes its one child on.
bool is_transparent(const ParseNode& node) {
  const ParseNode* child = node.first_child;
  return child != nullptr && child->start == node.start && child->stop == node.stop;
}

Expr lower_target(const ParseNode& node) {
  if (node.first().type == G::LPAREN && node.as<G::TargetItemContext>() != nullptr)
    return lower_expr(*node.first_child);
  if (node.as<G::TargetContext>() != nullptr) return with_children(Kind::kTuple, node);
  // A name, with the attribute to assign or the parameter's default as its child.
  Expr result = with_children(Kind::kName, node);
  result.name = node.first().text;
  return result;
}

}  // namespace

Nesting::Nesting(const ParseNode& node) {
  if (expression_depth == limits::kTemplateNesting) {
    throw SyntaxError{formatted("the template is past the limit of {} levels of nesting", expression_depth),
                      node.first().text, true};
  }
  ++expression_depth;
}

Nesting::~Nesting() { --expression_depth; }

Expr lower_expr(const ParseNode& outer) {
  const ParseNode* inner = &outer;
  while (is_transparent(*inner)) inner = inner->first_child;
  const ParseNode& node = *inner;
  switch (node.getRuleIndex()) {
    case G::RuleWord:
    case G::RulePrimary: return lower_primary(node);
    case G::RuleUnary: return lower_unary(node);
    case G::RuleTuple: return with_children(Kind::kTuple, node);
    case G::RuleExpr: return with_children(Kind::kConditional, node);
    case G::RuleDisjunction: return with_children(Kind::kOr, node);
    case G::RuleConjunction: return with_children(Kind::kAnd, node);
    case G::RuleComparison: return lower_operators(Kind::kCompare, node);
    case G::RuleNegation: {
      Expr result = wrapped(Kind::kNot, lower_expr(*node.first_child), node.first());
      if ((&node.first_child->first() - &node.first()) % 2 == 1) return result;
      return wrapped(Kind::kNot, std::move(result), node.first());
    }
    case G::RuleAttribute: {
      if (node.last().type == G::NAME) return {Kind::kAttribute, node.source(), node.last().text};
      return wrapped(Kind::kIndex, {Kind::kConstant, node.last().text, {}, {}, number_value(node.last())},
                     node.first());
    }
    case G::RuleSubscript: return lower_subscript(node);
    case G::RuleArguments: return with_children(Kind::kCall, node);
    case G::RuleArgument: {
      Expr result = lower_expr(*node.first_child);
      result.lead = text_of(node.as<G::ArgumentContext>()->label);
      return result;
    }
    case G::RuleFilter: return lower_expr(*node.first_child);
    case G::RuleFilterCall: return lower_applied(Kind::kFilter, node.first().text, node);
    case G::RuleTest: {
      const auto& test = *node.as<G::TestContext>();
      return lower_applied(test.negated != nullptr ? Kind::kNegatedTest : Kind::kTest, text_of(test.what),
                           node);
    }
    case G::RuleTarget:
    case G::RuleTargetItem:
    case G::RuleParameter: return lower_target(node);
    default: return lower_operators(Kind::kArithmetic, node);
  }
}

}  // namespace prunelint::jinja
