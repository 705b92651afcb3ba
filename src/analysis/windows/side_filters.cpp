#include "analysis/windows/side_filters.h"

#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/windows/conditions.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

constexpr size_t kMaxWindowsKept = 8;

// The windows of the time filters that shape the rows of a relation, at any depth.
const std::vector<Window>& windows_inside(Context& context, const Relation& relation) {
  const auto [entry, is_new] = context.windows_inside.try_emplace(&relation);
  std::vector<Window>& windows = entry->second;
  if (!is_new || aggregates_everything(relation)) return windows;
  const Descent descent(context.graph);
  std::vector<const Relation*> inputs(relation.operands.begin(), relation.operands.end());
  if (relation.kind == Relation::Kind::kScan) {
    const StagedRows* rows = context.graph.script.rows_of(*relation.table);
    for (size_t index = 0; rows != nullptr && index < rows->windows.size(); ++index) {
      if (rows->windows[index].window.filtered) windows.push_back(rows->windows[index].window);
    }
    if (rows != nullptr && rows->inputs_windowed && windows.empty()) windows.push_back(Window::none());
  } else if (relation.kind == Relation::Kind::kSelect) {
    for (const TimeFilter& filter : time_filters(context, *relation.scope)) windows.push_back(filter.window);
    for (const Source* source : relation.scope->sources) {
      if (!source->null_extended) inputs.push_back(source->relation);
    }
  }
  for (const Relation* input : inputs) {
    const std::vector<Window>& own = windows_inside(context, *input);
    windows.insert(windows.end(), own.begin(), own.end());
  }
  if (windows.size() > kMaxWindowsKept) windows = {Window::none()};
  return windows;
}

bool touches_time(Graph& graph, const Expr& expr, Scope& scope) {
  return has_part(expr, [&](const Expr& part) {
    return is_temporal(type_of(graph, part, scope)) ||
           (part.kind == Kind::kName && is_about_time({}, part.text));
  });
}

// Whether the value sorts rows by their time, as a flag, an age or a rank over all rows does.
bool sorts_by_time(Graph& graph, const Expr& value, Scope& scope) {
  if (value.over != nullptr && (!value.over->partition_by.empty() || !value.over->base.empty())) return false;
  const bool judges = (value.kind >= Kind::kCompare && value.kind <= Kind::kInQuery) ||
                      value.kind == Kind::kLike || value.kind == Kind::kExtract || value.over != nullptr ||
                      value.calls(Builtin::kDifference) || value.calls(Builtin::kUserDefined);
  if (judges) return touches_time(graph, value, scope);
  return std::ranges::any_of(value.children,
                             [&](const Expr* child) { return sorts_by_time(graph, *child, scope); });
}

bool hides_time_filter(Context& context, const Expr& conjunct, Scope& scope) {
  Graph& graph = context.graph;
  if (!time_filters_in(context, &conjunct, scope).empty()) return false;
  const auto is_unread = [&](const Expr& part) {
    const auto subquery = graph.subqueries.find(part.query);
    if (subquery != graph.subqueries.end())
      return !windows_inside(context, *subquery->second.relation).empty();
    return part.calls(Builtin::kCurrent) ||
           (part.calls(Builtin::kUserDefined) && touches_time(graph, part, scope));
  };
  const auto is_flag = [&graph](const Column* column) {
    return column->value != nullptr && sorts_by_time(graph, *column->value, *column->owner->scope);
  };
  const std::vector<const Column*> columns = columns_behind(graph, conjunct, scope);
  return !columns.empty() && (has_part(conjunct, is_unread) || std::ranges::any_of(columns, is_flag));
}

bool hides_time_filter(Context& context, Scope& scope) {
  const auto [entry, is_new] = context.hides_time_filter.try_emplace(&scope);
  bool& hides = entry->second;
  if (!is_new) return hides;
  const auto look_at = [&](const Expr* condition, Scope& place) {
    for (const Expr* conjunct : conjuncts(condition))
      hides = hides || hides_time_filter(context, *conjunct, place);
  };
  look_at(scope.where, scope);
  for (const JoinCondition& join : scope.joins) {
    if (join.kind == ast::Join::kInner) look_at(join.on, scope);
  }
  if (const Relation& owner = *scope.owner; owner.scope == &scope && owner.output_scope != nullptr) {
    look_at(owner.select->having, *owner.output_scope);
    look_at(owner.select->qualify, *owner.output_scope);
  }
  return hides;
}

}  // namespace

bool may_be_narrowed(Context& context, const ColumnRef& column, Scope& scope, const Window& window) {
  const auto is_tighter = [&window](const Window& other) { return !contains(other, window); };
  // Dates in one row are correlated, so a tighter filter on another column may narrow this one too.
  for (const TimeFilter& other : time_filters(context, scope)) {
    context.graph.spend();
    const bool only_decorates = other.column.source != column.source && other.column.source != nullptr &&
                                other.column.source->null_extended;
    if (other.column != column && !only_decorates && is_tighter(other.window)) return true;
  }
  context.graph.spend(scope.sources.size());
  for (const Source* source : scope.sources) {
    if (source != column.source && !source->null_extended &&
        std::ranges::any_of(windows_inside(context, *source->relation), is_tighter))
      return true;
  }
  return hides_time_filter(context, scope);
}

}  // namespace prunelint
