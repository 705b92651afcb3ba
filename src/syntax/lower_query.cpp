// Queries, selects and set operations.
#include "syntax/lowering.h"
#include "syntax/parser.h"

namespace prunelint {

using ast::Query;

const Query* Lowering::query(const ParseNode* node) {
  if (node == nullptr) return nullptr;
  if (const auto* inner = node->child<G::KeywordQueryContext>()) return query(inner);
  const Query* first = nullptr;
  if (const auto* body = node->child<G::SelectContext>()) {
    first = select(*body);
  } else if (const auto* from = node->child<G::FromClauseContext>()) {
    first = query_of(select_star(from_clause(from)), text_between(from->before(), from->last()));
  } else {
    first = enclose(query(node->child<G::QueryContext>()));
    // A query in parentheses may have an alias, as in `(query) AS name |> ...`.
    if (const auto* name = node->child<G::NameContext>()) {
      ast::FromItem item{ast::FromItem::Kind::kSubquery};
      item.query = first;
      item.alias = alias(name);
      first = query_of(select_star(list({item})), first->source);
    }
  }
  auto* result = arena_.make<Query>(*with_tail(first, *node->child<G::QueryTailContext>()));
  if (const auto* with = node->child<G::WithClauseContext>()) {
    if (!result->with.empty()) result = enclose(result);
    result->with = ctes(with);
    result->recursive = with->recursive != nullptr;
  }
  result->source = node->source();
  return result;
}

const Query* Lowering::with_tail(const Query* first, const G::QueryTailContext& tail) {
  if (tail.empty()) return first;
  if (const auto* operation = tail.child<G::SetOperationContext>()) {
    const auto& first_operator = *operation->child<G::SetOperatorContext>();
    std::vector<const Query*> operands{first};
    for (const auto& next : tail.all<G::SetOperationContext>()) {
      const auto& next_operator = *next.child<G::SetOperatorContext>();
      if (type_of(next_operator.op) != type_of(first_operator.op)) {
        throw Malformed{next_operator.source(), "parentheses around different set operations"};
      }
      const auto* body = next.child<G::SelectContext>();
      operands.push_back(body != nullptr ? select(*body) : query(next.child<G::QueryContext>()));
    }
    first = set_operation(first_operator, operands);
  }
  auto* result = arena_.make<Query>(*first);
  result->order_by = exprs(tail.child<G::OrderByContext>());
  if (const auto* limit = tail.child<G::LimitContext>()) result->limit = expr(limit->child<G::ExprContext>());
  return tail.child<G::PipeContext>() == nullptr ? result : pipes(result, tail);
}

Query* Lowering::query_of(const ast::Select& body, std::string_view source) {
  auto* result = arena_.make<Query>();
  result->source = source;
  result->select = arena_.make<ast::Select>(body);
  return result;
}

Query* Lowering::enclose(const Query* inner) {
  auto* result = arena_.make<Query>();
  result->source = inner->source;
  result->operands = list({inner});
  return result;
}

Query* Lowering::set_operation(const G::SetOperatorContext& node, const std::vector<const Query*>& operands) {
  Query* result = enclose(operands.front());
  result->operands = arena_.copy(operands);
  result->by_name = node.byName != nullptr;
  result->keeps_copies = find_name(node.source(), "DISTINCT").empty();
  if (type_of(node.op) == G::INTERSECT) result->set_operator = ast::SetOperator::kIntersect;
  if (type_of(node.op) == G::EXCEPT) result->set_operator = ast::SetOperator::kExcept;
  return result;
}

const Query* Lowering::select(const G::SelectContext& node) {
  ast::Select body = select_list(*node.child<G::SelectListContext>());
  body.from = from_clause(node.child<G::FromClauseContext>());
  body.where = expr(node.where);
  group_by(node.child<G::GroupByContext>(), body);
  body.having = expr(node.having);
  body.qualify = expr(node.qualify);
  body.windows = windows(node.child<G::WindowClauseContext>());
  return query_of(body, node.source());
}

ast::Select Lowering::select_list(const G::SelectListContext& node) {
  ast::Select body;
  body.distinct = node.distinct != nullptr;
  body.items = each<G::SelectItemContext>(&node, [&](const G::SelectItemContext& given) {
    ast::SelectItem item = select_item(given);
    // The fields of the value become the columns, as with `value.*`.
    if (type_of(node.packing) == G::VALUE) item.star = true;
    return item;
  });
  return body;
}

ast::Select Lowering::select_star(ast::List<ast::FromItem> from) {
  ast::SelectItem star;
  star.star = true;
  ast::Select body;
  body.items = list({star});
  body.from = from;
  return body;
}

ast::SelectItem Lowering::select_item(const G::SelectItemContext& node) {
  ast::SelectItem item;
  item.value = expr(node.child<G::ExprContext>());
  item.alias = alias(node.child<G::AliasContext>());
  item.star = node.star != nullptr;
  if (const auto* modifiers = node.child<G::StarModifiersContext>()) {
    item.except = names(modifiers->child<G::NameListContext>());
    item.replace = each<G::AliasedContext>(modifiers, [this](const G::AliasedContext& replacement) {
      const auto* name = replacement.child<G::NameContext>();
      if (name == nullptr) throw Malformed{(&replacement.last() + 1)->text, "`AS`"};
      return ast::Replacement{alias(name), alias(name), expr(replacement.child<G::ExprContext>())};
    });
  }
  return item;
}

void Lowering::group_by(const G::GroupByContext* node, ast::Select& body) {
  if (node == nullptr) return;
  body.group_by_all = node->everything != nullptr;
  std::vector<const ast::Expr*> keys;
  for (const auto& item : node->all<G::GroupItemContext>()) {
    if (item.child<G::ExprContext>() == nullptr) body.grouping_sets = true;
    collect_nested(item, keys);
  }
  body.group_by = arena_.copy(keys);
}

ast::List<ast::WindowSpec> Lowering::windows(const G::WindowClauseContext* node) {
  return each<G::NamedWindowContext>(node, [this](const G::NamedWindowContext& named) {
    ast::WindowSpec result = window(*named.child<G::WindowContext>());
    result.name = unquoted(named.first());
    result.order_by = exprs(named.child<G::WindowContext>()->child<G::OrderByContext>());
    return result;
  });
}

ast::List<ast::Cte> Lowering::ctes(const G::WithClauseContext* node) {
  return each<G::CteContext>(node, [this](const G::CteContext& cte) {
    return ast::Cte{unquoted(cte.first()), query(cte.child<G::QueryContext>())};
  });
}

}  // namespace prunelint
