#include "analysis/windows/side_filters.h"

#include <algorithm>
#include <set>

#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/windows/conditions.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

constexpr size_t kMaxWindowsKept = 8;

bool lets_no_row_through(Context& context, const Expr* condition, Scope& scope) {
  std::vector<ColumnRef> columns;
  if (condition != nullptr) collect_columns(context.graph, *condition, scope, columns);
  std::set<const Column*> seen;
  return std::ranges::any_of(columns, [&](const ColumnRef& column) {
    if (!seen.insert(column.column).second) return false;
    const ValueRange window =
        window_under(context, *condition, scope, subject_for(context.graph, column), Joins::kIgnore);
    return window.intervals.empty() && !window.admits_null;
  });
}

// The windows of the time filters that shape the rows of a relation, at any depth.
const std::vector<ValueRange>& windows_inside(Context& context, const Relation& relation) {
  const auto [entry, is_new] = context.windows_inside.try_emplace(&relation);
  std::vector<ValueRange>& windows = entry->second;
  if (!is_new || aggregates_everything(relation)) return windows;
  const Descent descent(context.graph);
  std::vector<const Relation*> inputs(relation.operands.begin(), relation.operands.end());
  if (relation.kind == Relation::Kind::kScan) {
    const StagedRows* rows = context.graph.script.rows_of(*relation.table);
    for (size_t index = 0; rows != nullptr && index < rows->windows.size(); ++index) {
      if (rows->windows[index].window.filtered) windows.push_back(rows->windows[index].window);
    }
    if (rows != nullptr && rows->inputs_windowed && windows.empty()) windows.push_back(ValueRange::none());
  } else if (relation.kind == Relation::Kind::kSelect) {
    for (const TimeFilter& filter : time_filters(context, *relation.scope)) windows.push_back(filter.window);
    if (lets_no_row_through(context, relation.scope->where, *relation.scope))
      windows.push_back(ValueRange::none());
    for (const Source* source : relation.scope->sources) {
      if (!source->null_extended) inputs.push_back(source->relation);
    }
  }
  for (const Relation* input : inputs) {
    const std::vector<ValueRange>& own = windows_inside(context, *input);
    windows.insert(windows.end(), own.begin(), own.end());
  }
  if (windows.size() > kMaxWindowsKept) windows = {ValueRange::none()};
  return windows;
}

bool touches_time(Graph& graph, const Expr& expr, Scope& scope) {
  return has_part(expr, [&](const Expr& part) {
    return is_temporal(type_of(graph, part, scope)) ||
           (part.kind == Kind::kName && is_about_time({}, part.text));
  });
}

// Notes each part of the value that sorts rows, as a flag, an age or a rank over all rows does.
void add_flags(Graph& graph, const Expr& value, Scope& scope, SideFilters& filters) {
  const ast::Select* select = scope.owner->select;
  if (value.over != nullptr && select != nullptr && !partition_keys(*value.over, *select).empty()) return;
  const bool sorts = (value.kind >= Kind::kCompare && value.kind <= Kind::kInQuery) ||
                     value.kind == Kind::kLike || value.kind == Kind::kExtract || value.over != nullptr ||
                     value.calls(Builtin::kDifference) || value.calls(Builtin::kUserDefined);
  if (!sorts) {
    for (const Expr* child : value.children) add_flags(graph, *child, scope, filters);
    return;
  }
  filters.narrow_time = filters.narrow_time || touches_time(graph, value, scope);
  std::ranges::copy(base_columns(graph, value, scope), std::back_inserter(filters.flagged));
}

void add_conjunct(Context& context, const Expr& conjunct, Scope& scope, SideFilters& filters) {
  Graph& graph = context.graph;
  const std::vector<const Column*> columns = columns_behind(graph, conjunct, scope);
  if (columns.empty() || !time_filters_in(context, &conjunct, scope).empty()) return;
  const auto is_unread = [&](const Expr& part) {
    const auto subquery = graph.subqueries.find(part.query);
    if (subquery != graph.subqueries.end())
      return !windows_inside(context, *subquery->second.relation).empty();
    return part.calls(Builtin::kCurrent) ||
           (part.calls(Builtin::kUserDefined) && touches_time(graph, part, scope));
  };
  filters.narrow_time = filters.narrow_time || has_part(conjunct, is_unread);
  // `QUALIFY DENSE_RANK() OVER (ORDER BY day DESC) <= 2` keeps the newest days only.
  has_part(conjunct, [&](const Expr& part) {
    if (part.over != nullptr) add_flags(graph, part, scope, filters);
    return false;
  });
  for (const Column* column : columns) {
    if (column->value != nullptr) add_flags(graph, *column->value, *column->owner->scope, filters);
  }
}

const SideFilters& side_filters_of(Context& context, Scope& scope) {
  const auto [entry, is_new] = context.side_filters.try_emplace(&scope);
  SideFilters& filters = entry->second;
  if (!is_new) return filters;
  const auto look_at = [&](const Expr* condition, Scope& place) {
    for (const Expr* conjunct : conjuncts(condition)) add_conjunct(context, *conjunct, place, filters);
    filters.narrow_time = filters.narrow_time || lets_no_row_through(context, condition, place);
  };
  look_at(scope.where, scope);
  for (const JoinCondition& join : scope.joins) {
    if (join.kind == ast::Join::kInner) look_at(join.on, scope);
  }
  if (const Relation& owner = *scope.owner; owner.scope == &scope && owner.output_scope != nullptr) {
    look_at(owner.select->having, *owner.output_scope);
    look_at(owner.select->qualify, *owner.output_scope);
  }
  return filters;
}

}  // namespace

bool may_be_narrowed(Context& context, const ColumnRef& column, Scope& scope, const ValueRange& window) {
  const auto is_tighter = [&window](const ValueRange& other) { return !contains(other, window); };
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
  const SideFilters& filters = side_filters_of(context, scope);
  if (filters.narrow_time || filters.flagged.empty()) return filters.narrow_time;
  const std::vector<const Column*> bases = base_columns(context.graph, *column.column);
  return std::ranges::find_first_of(bases, filters.flagged) != bases.end();
}

}  // namespace prunelint
