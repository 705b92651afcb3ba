// Operands: names, literals, calls and the constructs with keywords of their own.

#include "syntax/lowering.h"
#include "syntax/string_literal.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

// Which argument of a function is a date part, and so no column.
size_t date_part_position(Builtin builtin) {
  if (builtin == Builtin::kDifference) return 2;
  return builtin == Builtin::kTruncate || builtin == Builtin::kLastDay ? 1 : std::string_view::npos;
}

}  // namespace

Expr* Lowering::operand(const G::OperandContext& node) {
  const Lexeme* head = &node.first();
  while (head->type == G::PLUS || head->type == G::MINUS || head->type == G::TILDE) ++head;

  const ParseNode* suffix = node.first_child;
  const auto* brackets = suffix == nullptr ? nullptr : suffix->as<G::ParenthesizedContext>();
  const auto* construct = suffix == nullptr ? nullptr : suffix->as<G::CompoundContext>();
  Expr* result = nullptr;
  if (brackets != nullptr || construct != nullptr) {
    result = brackets != nullptr ? parenthesized(*brackets) : compound(*construct);
    suffix = suffix->next_sibling;
  } else {
    result = literal(*head);
    if (result == nullptr) result = name_or_call(node, *head, suffix);
  }

  for (; suffix != nullptr; suffix = suffix->next_sibling) {
    std::vector<const Expr*> children{result};
    collect_nested(*suffix, children);
    result = make(Kind::kOther, text_between(*head, suffix->last()), arena_.copy(children));
    const auto* chained = suffix->as<G::CallSuffixContext>();
    if (chained != nullptr && chained->child<G::WindowContext>() != nullptr) result->traits.window = true;
  }
  while (head != &node.first()) {
    --head;
    const Kind kind = head->type == G::MINUS ? Kind::kNegate : Kind::kOther;
    result = make(kind, text_between(*head, node.last()), list<const Expr*>({result}));
  }
  return result;
}

Expr* Lowering::literal(const Lexeme& head) {
  const auto leaf = [&](Kind kind, const Lexeme& token) {
    Expr* result = make(kind, text_between(head, token));
    result->text = kind == Kind::kString ? between_quotes(token.text) : token.text;
    result->templated = token.has_hole;
    result->negated = token.type == G::FALSE_;
    return result;
  };
  switch (head.type) {
    case G::NULL_: return leaf(Kind::kNull, head);
    case G::TRUE_:
    case G::FALSE_: return leaf(Kind::kBool, head);
    case G::INTEGER: return leaf(Kind::kInteger, head);
    case G::NUMBER: return leaf(Kind::kOther, head);
    case G::PARAMETER:
    case G::SYSTEM_VARIABLE: return leaf(Kind::kParameter, head);
    case G::LITERAL_TYPE: {
      const Lexeme* last = &head + 1;
      while ((last + 1)->type == G::STRING) ++last;
      Expr* result = leaf(last == &head + 1 ? Kind::kString : Kind::kOther, *last);
      result->type = type_named(head.text);
      return result;
    }
    case G::STRING:
    case G::BYTES: break;
    default: return nullptr;
  }
  const auto kind_of = [](const Lexeme& token) {
    return token.type == G::STRING ? Kind::kString : Kind::kOther;
  };
  const Lexeme* next = &head + 1;
  if (next->type != head.type) return leaf(kind_of(head), head);
  // Adjacent literals are one string.
  std::vector<const Expr*> parts;
  for (next = &head; next->type == head.type; ++next) {
    Expr* part = leaf(kind_of(head), *next);
    part->source = next->text;
    part->op = ast::Operator::kConcat;
    parts.push_back(part);
  }
  return junction(Kind::kArithmetic, parts);
}

Expr* Lowering::dotted_name(const Lexeme& first, const Lexeme& last) {
  const std::string_view source = text_between(first, last);
  const bool is_one_word = &first == &last;
  if (is_one_word && first.type == G::IDENTIFIER && same_name(source.substr(0, 8), "CURRENT_") &&
      function_named(source).builtin == Builtin::kCurrent) {
    Expr* result = make(Kind::kCall, source);
    result->text = source;
    result->function = function_named(source);
    return result;
  }
  Expr* result = make(is_one_word && first.type == G::HOLE ? Kind::kHole : Kind::kName, source);
  const std::span<std::string_view> path =
      arena_.array<std::string_view>((static_cast<size_t>(&last - &first) / 2) + 1);
  for (size_t i = 0; i < path.size(); ++i) {
    const Lexeme& part = *(&first + (2 * i));
    path[i] = unquoted(part);
    result->traits.hole |= part.has_hole;
  }
  result->text = path.back();
  result->path = path;
  result->traits.name = result->kind == Kind::kName;
  return result;
}

// Takes the dotted name that starts at `head`, and the call that may follow it, off `suffix`.
Expr* Lowering::name_or_call(const G::OperandContext& node, const Lexeme& head, const ParseNode*& suffix) {
  if (node.head == nullptr) suffix = suffix->next_sibling;
  const Lexeme* last = &head;
  bool has_hole = head.has_hole;
  for (; suffix != nullptr && suffix->as<G::NameContext>() != nullptr; suffix = suffix->next_sibling) {
    last += 2;
    has_hole = has_hole || last->has_hole;
  }
  const auto* invoked = suffix == nullptr ? nullptr : suffix->as<G::CallSuffixContext>();
  if (invoked == nullptr) return dotted_name(head, *last);
  suffix = suffix->next_sibling;
  const bool safe = last == &head + 2 && same_name(unquoted(head), "SAFE");
  const std::string_view name = safe || last == &head ? unquoted(*last) : text_between(head, *last);
  Expr* result = call(name, text_between(head, invoked->last()), *invoked);
  result->safe = safe;
  if (has_hole) result->function.builtin = Builtin::kUserDefined;
  return result;
}

Expr* Lowering::column_named(std::string_view name, std::string_view source) {
  Expr* result = make(Kind::kName, source);
  result->text = name;
  result->path = list({name});
  result->traits.name = true;
  return result;
}

Expr* Lowering::subquery(Kind kind, std::string_view source, const ast::Query* body, Exprs children) {
  Expr* result = make(kind, source, children);
  result->query = body;
  result->traits.query = true;
  return result;
}

Expr* Lowering::parenthesized(const G::ParenthesizedContext& node) {
  if (const auto* body = node.child<G::KeywordQueryContext>()) {
    return subquery(Kind::kScalarQuery, node.source(), query(body));
  }
  const auto* tail = node.child<G::QueryTailContext>();
  if (tail == nullptr) return make(Kind::kTuple, node.source(), exprs(&node));
  Expr* inner = lower(*node.child<G::ExprContext>());
  if (!tail->empty()) {
    if (inner->kind != Kind::kScalarQuery) throw Malformed{tail->first().text, "`)`"};
    inner->query = with_tail(enclose(inner->query), *tail);
  }
  inner->source = node.source();
  inner->parenthesized = true;
  return inner;
}

Expr* Lowering::compound(const G::CompoundContext& node) {
  const std::string_view source = node.source();
  if (const auto* choice = node.child<G::CaseExprContext>()) return case_expr(*choice);
  if (const auto* array = node.child<G::ArrayLiteralContext>())
    return make(Kind::kArray, source, exprs(array));
  const size_t keyword = node.first().type;
  if (const auto* body = node.child<G::QueryContext>()) {
    return subquery(keyword == G::EXISTS ? Kind::kExists : Kind::kArrayQuery, source, query(body));
  }
  if (keyword == G::INTERVAL) {
    Expr* result = make(Kind::kInterval, source, list<const Expr*>({value(*node.child<G::ValueContext>())}));
    result->text = text_between(node.child<G::NameContext>()->first(), node.last());
    return result;
  }
  std::vector<const Expr*> children;
  collect_nested(node, children);
  Expr* result = make(Kind::kOther, source, arena_.copy(children));
  if (keyword == G::CAST || keyword == G::SAFE_CAST) {
    result->kind = Kind::kCast;
    result->type = type(node.child<G::TypeContext>());
    result->safe = keyword == G::SAFE_CAST;
  } else if (keyword == G::EXTRACT) {
    result->kind = Kind::kExtract;
    result->text = node.part->source();
  } else if (keyword == G::STRUCT && !children.empty()) {
    result->kind = Kind::kTuple;
    auto* fields = arena_.make<ast::List<std::string_view>>();
    *fields = each<G::AliasedContext>(&node, [](const G::AliasedContext& field) {
      return (&field.last() - 1)->type == G::AS ? unquoted(field.last()) : std::string_view();
    });
    result->fields = fields;
  }
  return result;
}

Expr* Lowering::case_expr(const G::CaseExprContext& node) {
  std::vector<const Expr*> results;
  std::vector<const Expr*> conditions;
  for (const auto& part : node.all<G::ExprContext>()) {
    const size_t keyword = part.before().type;
    (keyword == G::THEN || keyword == G::ELSE ? results : conditions).push_back(lower(part));
  }
  const auto arity = static_cast<uint32_t>(results.size());
  results.insert(results.end(), conditions.begin(), conditions.end());
  Expr* result = make(Kind::kCase, node.source(), arena_.copy(results));
  result->arity = arity;
  return result;
}

Expr* Lowering::call(std::string_view name, std::string_view source, const G::CallSuffixContext& node) {
  const auto& inside = *node.child<G::ArgumentsContext>();
  const auto* over = node.child<G::WindowContext>();
  const Function function = function_named(name);
  const size_t date_part = date_part_position(function.builtin);
  size_t arity = 0;
  Exprs children = each<G::ArgumentContext>(&inside, [&](const G::ArgumentContext& given) {
    if (arity++ != date_part) return argument(given);
    Expr* part = make(Kind::kDatePart, given.source());
    part->text = part->source;
    return static_cast<const Expr*>(part);
  });

  const bool has_modifiers =
      inside.last_child != nullptr && inside.last_child->as<G::ArgumentContext>() == nullptr;
  if (has_modifiers || over != nullptr) {
    std::vector<const Expr*> extended(children.begin(), children.end());
    for (const ParseNode* child = inside.first_child; child != nullptr; child = child->next_sibling) {
      if (const auto* modifier = child->as<G::ExprContext>()) {
        extended.push_back(lower(*modifier));
      } else if (child->as<G::ArgumentContext>() == nullptr) {
        collect_nested(*child, extended);
      }
    }
    const auto* order = over == nullptr ? nullptr : over->child<G::OrderByContext>();
    if (order != nullptr) collect_nested(*order, extended);
    children = arena_.copy(extended);
  }
  Expr* result = make(Kind::kCall, source, children);
  result->text = name;
  result->function = function;
  result->arity = static_cast<uint32_t>(arity);
  if (const auto* order = has_modifiers ? inside.child<G::OrderByContext>() : nullptr)
    result->descends = order->child<G::OrderingContext>()->first().type == G::DESC;
  result->is_distinct = inside.distinct != nullptr;
  result->is_limited = has_modifiers && inside.child<G::LimitContext>() != nullptr;
  if (over != nullptr) {
    result->over = arena_.make<ast::WindowSpec>(window(*over));
    result->traits.window = true;
  } else if (is_aggregate(function.builtin) || has_modifiers || inside.distinct != nullptr) {
    result->traits.aggregate = true;
  }
  return result;
}

const Expr* Lowering::argument(const G::ArgumentContext& node) {
  if (node.table != nullptr) {
    ast::FromItem item;
    item.table = table_name(node.child<G::PathContext>());
    if (const auto* given = node.child<G::ArgumentsContext>()) {
      item.kind = ast::FromItem::Kind::kFunction;
      item.arguments = arguments(given);
    }
    return subquery(Kind::kOther, node.source(), query_of(select_star(list({item})), node.source()));
  }
  const auto* given = node.child<G::ExprContext>();
  if (given == nullptr) return make(Kind::kOther, node.source());
  if (node.lambda == nullptr && node.label == nullptr) return lower(*given);
  // A named argument is not the positional one, and a lambda's names are not columns.
  return make(Kind::kOther, node.source(),
              list<const Expr*>({lower(node.lambda != nullptr ? *node.lambda : *given)}));
}

Lowering::Exprs Lowering::arguments(const ParseNode* node) {
  return each<G::ArgumentContext>(node, [this](const G::ArgumentContext& given) { return argument(given); });
}

// The outermost expressions anywhere below `node`.
void Lowering::collect_nested(const ParseNode& node, std::vector<const Expr*>& out) {
  for (const ParseNode* child = node.first_child; child != nullptr; child = child->next_sibling) {
    if (const auto* nested = child->as<G::ExprContext>()) {
      out.push_back(lower(*nested));
    } else if (child->as<G::TypeContext>() == nullptr && child->as<G::OperandContext>() == nullptr) {
      collect_nested(*child, out);
    }
  }
}

ast::WindowSpec Lowering::window(const G::WindowContext& node) {
  const auto* base = node.child<G::NameContext>();
  ast::WindowSpec result{{}, base == nullptr ? std::string_view() : unquoted(base->first()), exprs(&node)};
  if (const auto* order = node.child<G::OrderByContext>())
    result.descends = order->child<G::OrderingContext>()->first().type == G::DESC;
  const auto* frame = node.child<G::FrameContext>();
  if (frame == nullptr) return result;
  const auto& start = *frame->child<G::FrameBoundContext>();
  result.has_frame = true;
  result.looks_back = same_name(text_between(start.last(), start.last()), "PRECEDING");
  result.looks_ahead = same_name(text_between(frame->last(), frame->last()), "FOLLOWING");
  if (const auto* count = start.child<G::ValueContext>()) result.preceding = value(*count);
  return result;
}

}  // namespace prunelint
