#include "analysis/feeds/erasure.h"

#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/windows/conditions.h"
#include "catalog/table_name.h"
#include "syntax/keywords.h"

namespace prunelint {
namespace {

bool picks_by_literals(const ast::Expr& expr) {
  if (expr.kind == ast::Kind::kInArray || expr.traits.query || expr.traits.hole) return false;
  return std::ranges::all_of(expr.children, [](const ast::Expr* child) { return picks_by_literals(*child); });
}

}  // namespace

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
  const auto is_true = [](const ast::Expr* conjunct) { return literal_truth(*conjunct) == true; };
  if (std::ranges::all_of(conjuncts(condition), is_true)) return {Erasure::Kind::kEverything};
  std::vector<ColumnRef> columns;
  collect_columns(context.graph, *condition, scope, columns);
  const std::vector<TimeFilter> filters = time_filters_in(context, condition, scope);
  const bool one_column = !columns.empty() &&
                          std::ranges::count(columns, columns[0]) == std::ssize(columns) &&
                          columns[0].source == &target;
  if (one_column) {
    const std::string_view name = columns[0].column->name;
    const Partitioning* partitions = target.relation->table->facts->partitions();
    TargetWindow bound = target_window(context, condition, scope, columns[0]);
    const bool loads_by_it =
        !filters.empty() || (partitions != nullptr && same_name(partitions->column, name));
    if (loads_by_it && bound.window.has_lower_bound()) return {Erasure::Kind::kWindow, std::move(bound)};
    if (!bound.window.exact && !bound.window.bounded()) return {};
  }
  const bool starts_somewhere =
      std::ranges::any_of(filters, [](const TimeFilter& filter) { return filter.window.has_lower_bound(); });
  if (!picks_by_literals(*condition) || starts_somewhere) return {};
  return {Erasure::Kind::kUnrelated,
          one_column ? target_window(context, condition, scope, columns[0]) : TargetWindow()};
}

}  // namespace prunelint
