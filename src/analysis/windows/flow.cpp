#include "analysis/windows/flow.h"

#include <algorithm>
#include <utility>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/windows/constants.h"
#include "analysis/windows/side_filters.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

ValueRange or_null(ValueRange window) {
  window.admits_null = true;
  return window;
}

ValueRange passed_through(ValueRange window, const Expr& value) {
  if (window.bounded()) window.pass_through(value.source);
  return window;
}

ValueRange is_from_batch(ValueRange window) {
  window.is_from_batch = true;
  // The values were read when the array was made, so their bounds cannot be repeated later.
  for (Interval& interval : window.intervals) {
    if (interval.low) interval.low->point.sql = {.from_data = true};
    if (interval.high) interval.high->point.sql = {.from_data = true};
  }
  return window;
}

// Whether each row of the source that survives the join has met its condition.
bool must_meet(const JoinCondition& join, const Source& source, const Scope& scope) {
  if (&source == scope.unplaced) return join.kind == ast::Join::kInner;
  if (source.index >= scope.sources.size() || scope.sources[source.index] != &source) return false;
  const size_t begin = join.kind == ast::Join::kLeft ? join.middle : join.begin;
  const size_t end = join.kind == ast::Join::kRight ? join.middle : join.end;
  return join.kind != ast::Join::kFull && source.index >= begin && source.index < end;
}

ValueRange filter_output(Context& context, ValueRange window, const Relation& select,
                         const TrackedColumn& subject) {
  if (select.output_scope == nullptr) return window;
  for (const Expr* condition : {select.select->having, select.select->qualify}) {
    if (condition == nullptr) continue;
    window = intersect(std::move(window),
                       window_under(context, *condition, *select.output_scope, subject, Joins::kIgnore));
  }
  // `QUALIFY RANK() OVER w = 1 WINDOW w AS (ORDER BY day DESC)` leaves out days without naming them.
  for (const ast::WindowSpec& named : select.select->windows) {
    for (const Expr* key : named.order_by) {
      if (select.select->qualify != nullptr && named.partition_by.empty() &&
          trace(context.graph, *key, *select.output_scope, subject))
        window.exact = false;
    }
  }
  return window;
}

// The result is one of the values, but not each of them need occur.
ValueRange one_of(Context& context, ast::List<const Expr*> values, Scope& scope, Joins joins) {
  ValueRange window = ValueRange::none();
  for (const Expr* value : values)
    window = unite(std::move(window), window_of(context, *value, scope, joins));
  window.exact = false;
  return window;
}

std::optional<ValueRange> chosen_value(Context& context, const Expr& value, Scope& scope, Joins joins) {
  const ast::List<const Expr*> arguments = value.children.first(value.arity);
  if (value.kind == Kind::kCase) return or_null(one_of(context, arguments, scope, joins));
  if (arguments.empty() || value.over != nullptr) return std::nullopt;
  switch (value.function.builtin) {
    case Builtin::kIf: return one_of(context, arguments.subspan(1), scope, joins);
    case Builtin::kCoalesce:
    case Builtin::kLeastOrGreatest: return one_of(context, arguments, scope, joins);
    case Builtin::kMin:
    case Builtin::kMax:
    case Builtin::kAnyValue: break;
    default: return std::nullopt;
  }
  ValueRange window = window_of(context, value[0], scope, joins);
  const ast::Select* select = scope.owner->select;
  window.is_set_by_run = window.is_set_by_run || !value.calls(Builtin::kAnyValue);
  if (select == nullptr || select->having != nullptr || aggregates_everything(*scope.owner))
    window.exact = false;
  if (aggregates_everything(*scope.owner) || value.children.size() > value.arity) window.admits_null = true;
  return window;
}

// A function that is not followed may give few of the values, if it is fed dates or a window.
ValueRange unread_window(Context& context, const Expr& value, Scope& scope) {
  std::vector<ColumnRef> inputs;
  collect_columns(context.graph, value, scope, inputs);
  const auto limits_it = [&](const ColumnRef& input) {
    const ValueRange window = window_of(context, input, scope, Joins::kIgnore);
    return window.bounded() || !window.exact || is_temporal(window.type);
  };
  return value.calls(Builtin::kLastDay) || std::ranges::any_of(inputs, limits_it) ? ValueRange::obscured()
                                                                                  : ValueRange();
}

ValueRange scan_window(Context& context, const Column& column) {
  const StagedRows* rows = context.graph.script.rows_of(*column.owner->table);
  if (rows == nullptr) return {};
  const auto found = std::ranges::find_if(
      rows->windows, [&column](const auto& each) { return same_name(each.column, column.name); });
  if (found == rows->windows.end()) return rows->inputs_windowed ? ValueRange::obscured() : ValueRange();
  ValueRange window = found->window;
  window.staged = true;
  return window;
}

ValueRange select_window(Context& context, Column& column) {
  const Relation& select = *column.owner;
  ValueRange window;
  if (column.value != nullptr) window = window_of(context, *column.value, *select.scope);
  if (column.input.column != nullptr) window = window_of(context, column.input, *select.scope);
  if (select.select->grouping_sets) return or_null(std::move(window));
  return filter_output(context, std::move(window), select, subject_for(context.graph, {nullptr, &column}));
}

ValueRange set_window(Context& context, const Column& column) {
  const ast::Query* query = column.owner->query;
  const bool is_union = query == nullptr || query->set_operator == ast::SetOperator::kUnion;
  ValueRange window = ValueRange::none();
  for (Column* branch : column.branches) {
    context.graph.spend(window.intervals.size());
    window = unite(std::move(window), branch != nullptr ? window_of(context, *branch) : ValueRange());
    if (is_union) continue;
    window.exact = false;
    break;
  }
  return window;
}

ValueRange generated_dates(Context& context, const Expr& call, Scope& scope) {
  const Type type = call.function.family;
  const std::optional<Point> first =
      call.arity < 2 ? std::nullopt : bound_value(context, call[0], scope, type);
  const std::optional<Point> last = first ? bound_value(context, call[1], scope, type) : std::nullopt;
  if (!last) return ValueRange::obscured();
  ValueRange window{
      {{End{assume_type(*first, type), true, call.source}, End{assume_type(*last, type), true, call.source}}},
      false,
      type};
  window.filtered = true;
  if (call.arity == 2) return window;
  // A negative step runs from the later date to the earlier.
  const std::optional<int64_t> step =
      call[2].kind == Kind::kInterval ? integer_value(context, call[2][0], scope) : std::nullopt;
  if (!step || *step < 1) return ValueRange::obscured();
  window.exact = *step == 1 && type == Type::kDate && grain_named(call[2].text) == TimeUnit::kDay;
  return window;
}

}  // namespace

ValueRange window_of(Context& context, const ColumnRef& column, Scope& scope, Joins joins) {
  ValueRange window = window_of(context, *column.column);
  if (column.source == nullptr) return window;
  const TrackedColumn subject = subject_for(context.graph, column);
  context.graph.spend(scope.joins.size());
  for (const JoinCondition& join : scope.joins) {
    if (!must_meet(join, *column.source, scope)) continue;
    // A name that no table is known to own may be on the other side of an outer join.
    if (column.source == scope.unplaced && std::ranges::any_of(scope.sources, &Source::null_extended))
      continue;
    window = intersect(std::move(window), window_under(context, *join.on, scope, subject, joins));
  }
  if (column.source->null_extended) window.admits_null = true;
  if (scope.where != nullptr)
    window = intersect(std::move(window), window_under(context, *scope.where, scope, subject, joins));
  if (scope.owner->scope == &scope &&
      (scope.owner->select == nullptr || !scope.owner->select->grouping_sets)) {
    window = filter_output(context, std::move(window), *scope.owner, subject);
  }
  if (column.source->null_extended && window.admits_null) window.is_set_by_run = true;
  window.exact = window.exact && !may_be_narrowed(context, column, scope, window);
  return window;
}

ValueRange window_of(Context& context, const Expr& value, Scope& scope, Joins joins) {
  const Descent descent(context.graph);
  if (value.kind == Kind::kNull || (value.kind == Kind::kCast && value[0].kind == Kind::kNull))
    return {{}, true};
  const Binding& binding = resolve(context.graph, value, scope);
  if (binding.is_column() && !value.traits.hole)
    return passed_through(window_of(context, binding.ref, scope, joins), value);
  // A hole in a select list may be a column rather than a constant.
  if (std::optional<Point> point =
          value.traits.hole ? std::nullopt : bound_value(context, value, scope, Type::kUnknown)) {
    const bool never_null = point->is_plain_literal() || point->anchored_on(Anchor::Kind::kClock);
    ValueRange window = ValueRange::at(*point);
    window.is_set_by_run = true;
    window.admits_null = !never_null;
    return window;
  }
  if (value.kind == Kind::kCase || value.kind == Kind::kCall) {
    if (std::optional<ValueRange> window = chosen_value(context, value, scope, joins))
      return std::move(*window);
  }
  const size_t position = main_operand(value);
  if (position >= value.children.size()) return {};
  const std::optional<Transforms> transforms =
      transforms_of(context, {&value, position, &scope}, type_of(context.graph, value[position], scope));
  if (!transforms) return unread_window(context, value, scope);
  ValueRange window = image(*transforms, window_of(context, value[position], scope, joins));
  // A fix would hard-code the current value of a count that came from a variable.
  const bool freezes = std::ranges::any_of(
      value.children, [&](const Expr* child) { return child != &value[position] && child->traits.name; });
  if (freezes) window.assumes_order_is_kept = true;
  return passed_through(value.safe ? or_null(std::move(window)) : std::move(window), value);
}

ValueRange window_of(Context& context, Column& column) {
  // The unbounded window stands in while a column is worked out, in case it is defined by itself.
  const auto [entry, is_new] = context.column_windows.try_emplace(&column);
  ValueRange& known = entry->second;
  if (!is_new) return known;
  const Descent descent(context.graph);
  const Relation& owner = *column.owner;
  ValueRange window;
  if (owner.kind == Relation::Kind::kScan) window = scan_window(context, column);
  if (owner.kind == Relation::Kind::kSelect) window = select_window(context, column);
  if (owner.kind == Relation::Kind::kSet) window = set_window(context, column);
  if (owner.array != nullptr && column.name.empty())
    window = elements_of(context, *owner.array, *owner.scope, Type::kUnknown);
  if (owner.limited) window.exact = false;
  if (window.type == Type::kUnknown) window.type = type_of(context.graph, column);
  return known = std::move(window);
}

ValueRange elements_of(Context& context, const Column& column) {
  const Expr* value = column.value;
  if (value == nullptr || !value->calls(Builtin::kArrayAgg) || value->arity == 0)
    return ValueRange::obscured();
  return is_from_batch(window_of(context, (*value)[0], *column.owner->scope));
}

ValueRange elements_of(Context& context, const Expr& array, Scope& scope, Type type) {
  if (array.kind == Kind::kArray) {
    ValueRange window = ValueRange::none();
    for (const Expr* element : array.children) {
      std::optional<Point> point = listed_value(context, *element, scope, type);
      context.graph.spend(window.intervals.size());
      window =
          unite(std::move(window), point ? ValueRange::at(*point, array.source) : ValueRange::obscured());
    }
    return window;
  }
  if (array.calls(Builtin::kGenerateDates)) return generated_dates(context, array, scope);
  if (array.query != nullptr) {
    Column* column = is_correlated(context.graph, array) ? nullptr : only_column(context.graph, array);
    if (column == nullptr) return ValueRange::obscured();
    return array.kind == Kind::kScalarQuery ? elements_of(context, *column)
                                            : is_from_batch(window_of(context, *column));
  }
  const Binding& binding = resolve(context.graph, array, scope);
  const Variable* variable = binding.is_part ? nullptr : binding.variable;
  if (variable != nullptr && variable->elements) return *variable->elements;
  if (variable == nullptr && (array.kind != Kind::kParameter || array.text == "?"))
    return ValueRange::obscured();
  Point any = opaque_point(evaluate(context, array, scope).identity(), array.source, type);
  any.is_array = true;
  any.sql.text = keyword("UNNEST(", context.lower_case) + std::string(array.source) + ")";
  any.sql.lower_case = context.lower_case;
  if (variable != nullptr) any.sql.variables = {{variable->name, variable->version}};
  return or_null(ValueRange::at(any, array.source));
}

}  // namespace prunelint
