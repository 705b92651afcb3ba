#include "analysis/feeds/erasure.h"

#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/windows/conditions.h"
#include "analysis/windows/constants.h"
#include "catalog/table_name.h"
#include "syntax/keywords.h"

namespace prunelint {
namespace {

bool picks_by_literals(const ast::Expr& expr) {
  if (expr.kind == ast::Kind::kInArray || expr.traits.query || expr.traits.hole) return false;
  return std::ranges::all_of(expr.children, [](const ast::Expr* child) { return picks_by_literals(*child); });
}

std::optional<LiteralTest> literal_test(Context& context, const ast::Expr& test, Scope& scope) {
  const bool is_equality = test.kind == ast::Kind::kCompare && test.compare == ast::Compare::kEq;
  if ((!is_equality && test.kind != ast::Kind::kInList) || test.negated) return std::nullopt;
  LiteralTest found;
  for (const ast::Expr* operand : test.children) {
    if (const Binding& binding = resolve(context.graph, *operand, scope);
        binding.is_column() && found.column.empty()) {
      found.column = lower_case(binding.ref.column->name);
    } else if (operand->kind <= ast::Kind::kParameter) {
      found.values.emplace_back(operand->kind == ast::Kind::kBool && operand->negated ? "FALSE"
                                                                                      : operand->text);
    } else {
      return std::nullopt;
    }
  }
  std::ranges::sort(found.values);
  return !found.column.empty() && time_filters_in(context, &test, scope).empty() ? std::optional(found)
                                                                                 : std::nullopt;
}

Erasure erased_rows(Context& context, const ast::Expr* condition, Scope& scope, const Source& target) {
  const auto is_true = [](const ast::Expr* conjunct) { return literal_truth(*conjunct) == true; };
  if (std::ranges::all_of(conjuncts(condition), is_true)) return {Erasure::Kind::kEverything};
  std::vector<ColumnRef> columns;
  std::vector<LiteralTest> shares;
  const std::vector<TimeFilter> filters = time_filters_in(context, condition, scope);
  const bool has_window = !filters.empty();
  for (const ast::Expr* test : conjuncts(condition)) {
    if (std::optional<LiteralTest> share = has_window ? literal_test(context, *test, scope) : std::nullopt) {
      shares.push_back(std::move(*share));
    } else {
      collect_columns(context.graph, *test, scope, columns);
    }
  }
  const bool one_column = !columns.empty() &&
                          std::ranges::count(columns, columns[0]) == std::ssize(columns) &&
                          columns[0].source == &target;
  if (one_column) {
    const std::string_view name = columns[0].column->name;
    const Partitioning* partitions = target.relation->table->facts->partitions();
    TargetWindow bound = target_window(context, condition, scope, columns[0]);
    bound.shares = shares;
    const bool loads_by_it =
        !filters.empty() || (partitions != nullptr && same_name(partitions->column, name));
    if (loads_by_it && bound.window.has_lower_bound()) return {Erasure::Kind::kWindow, std::move(bound)};
    if (!bound.window.exact && !bound.window.bounded()) return {};
  }
  const bool starts_somewhere =
      std::ranges::any_of(filters, [](const TimeFilter& filter) { return filter.window.has_lower_bound(); });
  if (!picks_by_literals(*condition) || starts_somewhere) return {};
  return {Erasure::Kind::kUnrelated, one_column && shares.empty()
                                         ? target_window(context, condition, scope, columns[0])
                                         : TargetWindow()};
}

std::optional<ListedErasure> listed_erasure(Context& context, const ast::Expr* condition, Scope& scope,
                                            const Source& target) {
  if (condition == nullptr || condition->kind != ast::Kind::kInQuery || condition->negated)
    return std::nullopt;
  Graph& graph = context.graph;
  const Relation& list = *graph.subqueries.at(condition->query).relation;
  std::vector<ColumnRef> named;
  collect_columns(graph, (*condition)[0], scope, named);
  if (named.size() != 1 || named[0].source != &target || list.select == nullptr ||
      list.select->where != nullptr || list.scope->sources.size() != 1 ||
      list.scope->sources[0]->relation->table == nullptr)
    return std::nullopt;
  const std::optional<WrappedColumn> carrier =
      trace(graph, (*condition)[0], scope, subject_for(graph, named[0]));
  const std::optional<Transforms> steps = carrier ? transforms_of(context, *carrier) : std::nullopt;
  if (!steps) return std::nullopt;
  return ListedErasure{std::string(named[0].column->name), cut_of(*steps),
                       list.scope->sources[0]->relation->table};
}

}  // namespace

bool keeps_to(Context& context, const std::vector<LiteralTest>& shares) {
  return std::ranges::all_of(shares, [&context](const LiteralTest& share) {
    return std::ranges::any_of(context.graph.selects, [&](const Relation* select) {
      return std::ranges::any_of(conjuncts(select->scope->where), [&](const ast::Expr* test) {
        return literal_test(context, *test, *select->scope) == share;
      });
    });
  });
}

std::string column_sql(const Source& target, std::string_view column) {
  const Relation& statement = *target.relation->uses.front().reader;
  const bool implicit = target.alias.data() == last_part(target.relation->table_name).data();
  const bool stands_alone = statement.scope->sources.size() == 1;
  if (implicit && (stands_alone || !std::ranges::all_of(target.alias, is_word_char)))
    return quoted_if_needed(column);
  return quoted_if_needed(target.alias) + "." + quoted_if_needed(column);
}

TargetWindow target_window(Context& context, const ast::Expr* condition, Scope& scope,
                           const ColumnRef& column) {
  const std::string_view name = column.column->name;
  TargetWindow result{std::string(name),
                      column_sql(*column.source, name),
                      {},
                      context.graph.script.variables.latest_version(),
                      true,
                      &scope};
  if (condition == nullptr) return result;
  result.window =
      window_under(context, *condition, scope, subject_for(context.graph, column), Joins::kIgnore);
  const std::vector<const ast::Expr*> tests = conjuncts(condition);
  result.window.for_each_end([&](const End& end) {
    const auto is_test = [&end](const ast::Expr* test) {
      return test->source.data() == end.test.data() && test->source.size() == end.test.size();
    };
    result.rewritable = result.rewritable && std::ranges::any_of(tests, is_test);
  });
  return result;
}

Erasure erasure_by(Context& context, const ast::Expr* condition, Scope& scope, const Source& target) {
  Erasure erasure = erased_rows(context, condition, scope, target);
  erasure.listed = listed_erasure(context, condition, scope, target);
  return erasure;
}

}  // namespace prunelint
