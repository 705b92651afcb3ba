// Pipe operators become nested selects, so that the analysis knows one form of query.
#include "syntax/lowering.h"

namespace prunelint {

using ast::FromItem;
using ast::Query;

// The FROM clause and filter that the next projection will take.
struct Lowering::Pipeline {
  std::string_view source;
  std::vector<FromItem> from;
  std::vector<const ast::Expr*> filters;

  FromItem& restart(const Query* input, bool keeps_aliases) {
    from.assign(1, {});
    filters.clear();
    from[0].kind = FromItem::Kind::kSubquery;
    from[0].query = input;
    from[0].keeps_aliases = keeps_aliases;
    return from[0];
  }
};

Query* Lowering::finish(Pipeline& pipeline, ast::Select body) {
  body.from = arena_.copy(pipeline.from);
  if (!pipeline.filters.empty()) {
    body.where =
        pipeline.filters.size() == 1 ? pipeline.filters[0] : junction(ast::Kind::kAnd, pipeline.filters);
  }
  return query_of(body, pipeline.source);
}

Query* Lowering::finish(Pipeline& pipeline) { return finish(pipeline, select_star({})); }

const Query* Lowering::pipes(const Query* input, const G::QueryTailContext& tail) {
  Pipeline pipeline{tail.source(), {}, {}};
  pipeline.restart(input, true);
  std::vector<ast::Cte> with;
  bool recursive = false;
  for (const auto& node : tail.all<G::PipeContext>()) {
    if (const auto* clause = node.child<G::WithClauseContext>()) {
      for (const ast::Cte& cte : ctes(clause)) with.push_back(cte);
      recursive = recursive || clause->recursive != nullptr;
    } else {
      pipe(node, pipeline);
    }
  }
  Query* result = finish(pipeline);
  result->with = arena_.copy(with);
  result->recursive = recursive;
  return result;
}

void Lowering::pipe(const G::PipeContext& node, Pipeline& pipeline) {
  const size_t keyword = (&node.first() + 1)->type;
  if (const auto* join = node.child<G::JoinContext>()) {
    if (!pipeline.filters.empty()) pipeline.restart(finish(pipeline), true);
    FromItem item = from_item(*node.child<G::FromItemContext>());
    item.join = join_kind(*join);
    if (const auto* condition = node.child<G::JoinConditionContext>()) join_condition(*condition, item);
    pipeline.from.push_back(item);
  } else if (const auto* set_operator = node.child<G::SetOperatorContext>()) {
    std::vector<const Query*> operands{finish(pipeline)};
    for (const auto& operand : node.all<G::QueryContext>()) operands.push_back(query(&operand));
    pipeline.restart(set_operation(*set_operator, operands), false);
  } else if (node.child<G::ReshapingContext>() != nullptr) {
    FromItem& item = pipeline.restart(finish(pipeline), false);
    item.reshaped = true;
    item.alias = alias(node.child<G::AliasContext>());
  } else if (keyword == G::CALL) {
    const Exprs given = arguments(node.child<G::ArgumentsContext>());
    std::vector<const ast::Expr*> all{subquery(ast::Kind::kOther, node.source(), finish(pipeline))};
    all.insert(all.end(), given.begin(), given.end());
    FromItem& item = pipeline.restart(nullptr, false);
    item.kind = FromItem::Kind::kFunction;
    item.arguments = arena_.copy(all);
    item.alias = alias(node.child<G::AliasContext>());
  } else if (keyword == G::AS) {
    pipeline.restart(finish(pipeline), false).alias = alias(node.child<G::NameContext>());
  } else if (keyword == G::LIMIT) {
    Query* limited = finish(pipeline);
    limited->limit = expr(node.child<G::LimitContext>()->child<G::ExprContext>());
    pipeline.restart(limited, true);
  } else if (keyword == G::WHERE) {
    const ast::Expr* filter = expr(node.child<G::ExprContext>());
    if (filter->traits.window) {
      ast::Select body = select_star({});
      body.qualify = filter;
      pipeline.restart(finish(pipeline, body), true);
    } else {
      pipeline.filters.push_back(filter);
    }
  } else if (keyword == G::AGGREGATE) {
    pipe_aggregate(node, pipeline);
  } else if (keyword != G::ORDER && keyword != G::TABLESAMPLE && keyword != G::ASSERT) {
    pipe_projection(node, pipeline);
  }
}

void Lowering::pipe_projection(const G::PipeContext& node, Pipeline& pipeline) {
  const auto* list = node.child<G::SelectListContext>();
  ast::Select body = list != nullptr ? select_list(*list) : select_star({});
  body.windows = windows(node.child<G::WindowClauseContext>());
  if (list == nullptr) {
    std::vector<ast::SelectItem> items{body.items[0]};
    std::vector<ast::Replacement> replacements;
    for (const ast::Assignment& set : assignments(node)) {
      if (set.value != nullptr) replacements.push_back({set.column, set.column, set.value});
    }
    for (const auto& renaming : node.all<G::RenamingContext>()) {
      const std::string_view old_name = unquoted(renaming.first());
      replacements.push_back({old_name, alias(&renaming), column_named(old_name, renaming.first().text)});
    }
    items[0].except = names(&node);
    items[0].replace = arena_.copy(replacements);
    for (const auto& item : node.all<G::SelectItemContext>()) items.push_back(select_item(item));
    body.items = arena_.copy(items);
    body.distinct = node.last().type == G::DISTINCT;
  }
  pipeline.restart(finish(pipeline, body), list == nullptr);
}

void Lowering::pipe_aggregate(const G::PipeContext& node, Pipeline& pipeline) {
  ast::Select body;
  std::vector<ast::SelectItem> items;
  if (const auto* grouping = node.child<G::GroupByContext>()) {
    group_by(grouping, body);
    for (const ast::Expr* key : body.group_by) items.emplace_back().value = key;
    auto item = items.begin();
    for (const auto& key : grouping->all<G::GroupItemContext>()) {
      if (!body.grouping_sets) (item++)->alias = alias(key.child<G::AliasContext>());
    }
  }
  for (const auto& item : node.all<G::SelectItemContext>()) items.push_back(select_item(item));
  body.items = arena_.copy(items);
  pipeline.restart(finish(pipeline, body), false);
}

}  // namespace prunelint
