#include "analysis/plan/anti_joins.h"

#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"

namespace prunelint::plan {
namespace {

std::vector<const Column*> compared_in_subquery(Graph& graph, const ast::Expr& test,
                                                const KnownTable& table) {
  Relation& rows = *graph.subqueries.at(test.query).relation;
  const Plan subquery(graph, rows);
  const auto reads_it = [&table](const Node& node) {
    return node.as<Scan>() != nullptr && node.as<Scan>()->table->table == &table;
  };
  if (rows.select == nullptr || std::ranges::none_of(subquery.nodes(), reads_it)) return {};
  if (test.kind == ast::Kind::kInQuery)
    return item_columns(graph, rows).empty() ? std::vector<const Column*>()
                                             : base_columns(graph, *item_columns(graph, rows)[0]);
  std::vector<const Column*> compared;
  for (const Node& node : subquery.nodes()) {
    for (const Test& tie : node.tests()) {
      if (tie.is_equality())
        std::ranges::copy(base_columns(graph, *tie.written, *tie.core.scope), std::back_inserter(compared));
    }
  }
  return compared;
}

bool is_optional(const Node& node) {
  const Node* step = &node;
  while (step->reader != nullptr && step->reader->as<Join>() == nullptr) step = step->reader;
  return step->reader != nullptr && step->reader->as<Join>()->is_outer() && step->reader->inputs[1] == step;
}

}  // namespace

std::vector<AntiJoin> anti_joins_with(const Plan& plan, const KnownTable& table) {
  std::vector<AntiJoin> found;
  for (const Node& node : plan.nodes()) {
    if (node.as<Filter>() == nullptr) continue;
    const Test& test = node.as<Filter>()->test;
    const ast::Expr& core = *test.core.expr;
    if (test.is_negated && (core.kind == ast::Kind::kExists || core.kind == ast::Kind::kInQuery)) {
      if (std::vector<const Column*> compared = compared_in_subquery(plan.graph(), core, table);
          !compared.empty())
        found.push_back({test.written, std::move(compared)});
    } else if (!test.is_negated && core.kind == ast::Kind::kIsNull) {
      const Term& tested = *test.core.term->inputs[0];
      if (tested.kind == Term::Kind::kColumn && tested.column->owner->table == &table &&
          is_optional(*tested.origin))
        found.push_back({test.written, {tested.column}, true});
    }
  }
  return found;
}

}  // namespace prunelint::plan
