// FROM clauses, joins and names.
#include <string>

#include "syntax/lowering.h"

namespace prunelint {

using ast::FromItem;

ast::List<FromItem> Lowering::from_clause(const G::FromClauseContext* node) {
  if (node == nullptr) return {};
  const std::span<FromItem> items = arena_.array<FromItem>(node->all<G::FromItemContext>().size());
  size_t count = 0;
  ast::Join join = ast::Join::kInner;
  // In `a JOIN b JOIN c ON x ON y` each condition goes to the latest join without one.
  std::vector<FromItem*> awaiting_condition;
  for (const ParseNode* child = node->first_child; child != nullptr; child = child->next_sibling) {
    if (const auto* item = child->as<G::FromItemContext>()) {
      items[count] = from_item(*item);
      items[count].join = std::exchange(join, ast::Join::kInner);
      if (count > 0 && item->before().type == G::JOIN) awaiting_condition.push_back(&items[count]);
      ++count;
    } else if (const auto* condition = child->as<G::JoinConditionContext>()) {
      if (awaiting_condition.empty()) throw Malformed{condition->first().text, "a `JOIN` before it"};
      join_condition(*condition, *awaiting_condition.back());
      awaiting_condition.pop_back();
    } else {
      join = join_kind(*child->as<G::JoinContext>());
    }
  }
  return items;
}

ast::Join Lowering::join_kind(const G::JoinContext& node) {
  switch (type_of(node.side)) {
    case G::LEFT: return ast::Join::kLeft;
    case G::RIGHT: return ast::Join::kRight;
    case G::FULL: return ast::Join::kFull;
    default: return ast::Join::kInner;
  }
}

void Lowering::join_condition(const G::JoinConditionContext& node, FromItem& item) {
  item.on = expr(node.child<G::ExprContext>());
  item.using_columns = names(node.child<G::NameListContext>());
}

FromItem Lowering::from_item(const G::FromItemContext& node) {
  FromItem item;
  if (node.first().type == G::LPAREN) {
    item = nested_from_item(node);
  } else {
    const auto* given = node.child<G::ArgumentsContext>();
    item.table = table_name(node.child<G::PathContext>());
    item.arguments = arguments(given);
    if (given != nullptr || node.first().type == G::GRAPH_TABLE) item.kind = FromItem::Kind::kFunction;
    if (node.first().type == G::UNNEST || node.child<G::SubscriptContext>() != nullptr) {
      item.kind = FromItem::Kind::kUnnest;
    }
  }
  for (const auto& name : node.all<G::AliasContext>()) {
    if (&name != node.offset) item.alias = alias(&name);
  }
  if (node.counted != nullptr) item.offset_alias = node.offset == nullptr ? "offset" : alias(node.offset);
  item.reshaped = node.child<G::ReshapingContext>() != nullptr;
  item.source = node.source();
  return item;
}

FromItem Lowering::nested_from_item(const G::FromItemContext& node) {
  FromItem item;
  item.kind = FromItem::Kind::kSubquery;
  if (const auto* body = node.child<G::KeywordQueryContext>()) {
    item.query = query(body);
    return item;
  }
  const ast::List<FromItem> inside = from_clause(node.child<G::FromClauseContext>());
  const auto& tail = *node.child<G::QueryTailContext>();
  if (!tail.empty()) {
    if (inside.size() != 1 || inside[0].query == nullptr) throw Malformed{tail.first().text, "`)`"};
    item.query = with_tail(enclose(inside[0].query), tail);
    return item;
  }
  if (inside.size() == 1) return inside[0];
  item.kind = FromItem::Kind::kGroup;
  item.group = inside;
  return item;
}

ast::TableName Lowering::table_name(const G::PathContext* node) {
  if (node == nullptr) return {};
  const Lexeme& first = node->first();
  if (&first == &node->last()) return {first.text, unquoted(first), {}};
  std::string text;
  for (const Lexeme* token = &first; token <= &node->last(); ++token) text += unquoted(*token);
  return {node->source(), arena_.keep(text),
          (&first + 1)->type == G::DOT ? unquoted(first) : std::string_view()};
}

std::string_view Lowering::alias(const ParseNode* node) {
  return node == nullptr ? std::string_view() : unquoted(node->last());
}

ast::List<std::string_view> Lowering::names(const ParseNode* node) {
  return each<G::NameContext>(node, [](const G::NameContext& name) { return alias(&name); });
}

}  // namespace prunelint
