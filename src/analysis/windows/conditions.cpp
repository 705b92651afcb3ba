#include "analysis/windows/conditions.h"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/windows/constants.h"
#include "analysis/windows/flow.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;
using ast::Kind;

ValueRange half_line(Compare compare, const Point& point, std::string_view test) {
  ValueRange window = ValueRange::at(point, test);
  window.filtered = true;
  Interval& interval = window.intervals[0];
  if (compare == Compare::kLt || compare == Compare::kLe) interval.low.reset();
  if (compare == Compare::kGt || compare == Compare::kGe) interval.high.reset();
  if (compare == Compare::kLt) interval.high->inclusive = false;
  if (compare == Compare::kGt) interval.low->inclusive = false;
  return window;
}

// The values that can stand in that order to some value of the window.
ValueRange beyond(Compare how, ValueRange window) {
  for (Interval& interval : window.intervals)
    (how == Compare::kLt || how == Compare::kLe ? interval.low : interval.high).reset();
  window.exact = false;
  window.grid = TimeUnit::kMicrosecond;
  return window.bounded() ? unite(ValueRange::none(), window) : ValueRange::obscured();
}

class ConditionReader {
 public:
  ConditionReader(Context& context, Scope& scope, const TrackedColumn& subject, Joins joins)
      : context_(context), graph_(context.graph), scope_(scope), subject_(subject), joins_(joins) {}

  ValueRange read(const Expr& condition, bool negated) {
    const Descent descent(graph_);
    if (const std::optional<bool> truth = literal_truth(condition))
      return *truth == negated ? ValueRange::none() : ValueRange();
    if (condition.kind == Kind::kNot) return read(condition[0], !negated);
    if (condition.kind == Kind::kAnd || condition.kind == Kind::kOr) return junction(condition, negated);
    if (hole_hides_test(graph_, condition, scope_)) return ValueRange::obscured();
    if (condition.kind == Kind::kExists) return ValueRange::obscured();
    if (!trace(graph_, condition, scope_, subject_)) return {};
    negated = negated != condition.negated;
    switch (condition.kind) {
      case Kind::kCompare:
        return compare(condition[0], negated ? negation(condition.compare) : condition.compare, condition[1],
                       condition);
      case Kind::kBetween:
        if (negated) {
          return unite(compare(condition[0], Compare::kLt, condition[1], condition),
                       compare(condition[0], Compare::kGt, condition[2], condition));
        }
        return intersect(compare(condition[0], Compare::kGe, condition[1], condition),
                         compare(condition[0], Compare::kLe, condition[2], condition));
      case Kind::kInList:
      case Kind::kInArray:
      case Kind::kInQuery: return negated ? ValueRange::obscured() : membership(condition);
      case Kind::kIsNull: return null_test(condition[0], negated);
      default: return ValueRange::obscured();
    }
  }

 private:
  ValueRange junction(const Expr& condition, bool negated) {
    const bool needs_all = (condition.kind == Kind::kAnd) != negated;
    const std::vector<const Expr*> operands =
        context_.junctions.operands_about(graph_, condition, scope_, subject_);
    if (!needs_all && operands.size() < condition.children.size())
      return operands.empty() ? ValueRange() : ValueRange::obscured();
    ValueRange result = needs_all ? ValueRange() : ValueRange::none();
    bool has_bound = false;
    for (const Expr* operand : operands) {
      graph_.spend(result.intervals.size());
      const ValueRange own = read(*operand, negated);
      has_bound = has_bound || own.has_lower_bound();
      result = needs_all ? intersect(std::move(result), own) : unite(std::move(result), own);
    }
    // It depends on the data whether the other branches of an OR let the remaining values through.
    if (has_bound && !result.bounded()) result.exact = false;
    return result;
  }

  // Maps the window that `bound` gives the wrapped value, from its type and format, back to the column.
  template <typename Bound>
  ValueRange unwrap(const WrappedColumn& carrier, Bound bound) {
    const std::optional<Transforms> transforms = transforms_of(context_, carrier);
    if (!transforms) return ValueRange::obscured();
    Type type = carrier.type;
    if (!transforms->empty())
      type = transforms->back().assumed && transforms->back().from == transforms->back().to
                 ? Type::kUnknown
                 : transforms->back().to;
    ValueRange window =
        bound(type, transforms->empty() ? std::string_view() : transforms->back().format.pattern);
    if (!window.bounded()) {
      window.exact = false;
      return window;
    }
    if (type != Type::kUnknown) window.type = type;
    return preimage(*transforms, std::move(window));
  }

  ValueRange against(Compare how, const Expr& value, const Expr& test, Type type, std::string_view format) {
    ValueRange window;
    const auto value_of = test.kind == Kind::kInList ? listed_value : bound_value;
    std::optional<Point> point = value_of(context_, value, scope_, type, format);
    // Behind `s.day` of `USING (SELECT @day AS day) s` stands a value that can be written out.
    if (point && point->sql.text.empty() && joins_ == Joins::kFollow && how == Compare::kEq &&
        resolve(graph_, value, scope_).is_column())
      point.reset();
    if (point) {
      window = half_line(how, *point, test.source);
      const bool is_bare_string = value.kind == Kind::kString && value.type == Type::kUnknown;
      window.may_be_text = type == Type::kUnknown && (is_bare_string || point->type == Type::kUnknown);
    } else if (joins_ == Joins::kFollow && (how == Compare::kEq || how == Compare::kNotDistinct)) {
      window = window_of(context_, value, scope_, Joins::kIgnore);
      return how == Compare::kEq ? intersect(std::move(window), {{Interval()}, false}) : window;
    } else if (joins_ == Joins::kFollow) {
      window = beyond(how, window_of(context_, value, scope_, Joins::kIgnore));
    }
    window.admits_null = how == Compare::kNotDistinct;
    return window;
  }

  ValueRange compare(const Expr& left, Compare how, const Expr& right, const Expr& test) {
    std::optional<WrappedColumn> carrier = trace(graph_, left, scope_, subject_);
    const std::optional<WrappedColumn> opposite = trace(graph_, right, scope_, subject_);
    if (!carrier && !opposite) return {};
    if ((carrier && opposite) || how == Compare::kNe || how == Compare::kDistinct)
      return ValueRange::obscured();
    if (!carrier) return compare(right, flipped(how), left, test);
    if (left.calls(Builtin::kDifference)) return difference(std::move(*carrier), how, right, test);
    return unwrap(*carrier, [&](Type type, std::string_view format) {
      return against(how, right, test, type, format);
    });
  }

  // DATE_DIFF(today, day, DAY) <= 3 is day >= today - 3.
  ValueRange difference(WrappedColumn carrier, Compare how, const Expr& count, const Expr& test) {
    const Layer outer = carrier.layers.back();
    const Expr& call = *outer.expr;
    const std::optional<int64_t> days = integer_value(context_, count, scope_);
    const bool in_days =
        call.arity == 3 && call.function.family == Type::kDate && grain_named(call[2].text) == TimeUnit::kDay;
    // A count held in a variable is refused, because a fix would hard-code its current value.
    if (!in_days || !days || count.traits.name || *days > 1'000'000 || *days < -1'000'000)
      return ValueRange::obscured();
    carrier.layers.pop_back();
    return unwrap(carrier, [&](Type type, std::string_view /*format*/) {
      std::optional<Point> origin = bound_value(context_, call[1 - outer.operand], scope_, Type::kDate);
      if (origin) origin = assume_type(std::move(*origin), Type::kDate);
      if (!origin || origin->type != Type::kDate || (type != Type::kDate && type != Type::kUnknown))
        return ValueRange();
      const bool is_first = outer.operand == 0;
      return half_line(is_first ? how : flipped(how),
                       shifted(std::move(*origin), (is_first ? kDay : -kDay) * *days), test.source);
    });
  }

  ValueRange membership(const Expr& test) {
    const std::optional<WrappedColumn> carrier = trace(graph_, test[0], scope_, subject_);
    if (!carrier) return ValueRange::obscured();
    return unwrap(*carrier, [&](Type type, std::string_view format) {
      ValueRange window = ValueRange::none();
      if (test.kind == Kind::kInList) {
        for (const Expr* value : test.children.subspan(1)) {
          graph_.spend(window.intervals.size());
          window = unite(std::move(window), against(Compare::kEq, *value, test, type, format));
        }
        return window;
      }
      window = elements_of(context_, test.kind == Kind::kInArray ? test[1] : test, scope_, type);
      for (Interval& interval : window.intervals) {
        if (interval.low) interval.low->test = test.source;
        if (interval.high) interval.high->test = test.source;
      }
      window.admits_null = false;
      window.filtered = true;
      window.is_set_by_run = false;
      return window;
    });
  }

  ValueRange null_test(const Expr& value, bool negated) {
    const std::optional<WrappedColumn> carrier = trace(graph_, value, scope_, subject_);
    if (!carrier || !transforms_of(context_, *carrier) || value.safe) return ValueRange::obscured();
    return negated ? ValueRange{{Interval()}, false} : ValueRange{{}, true};
  }

  Context& context_;
  Graph& graph_;
  Scope& scope_;
  const TrackedColumn& subject_;
  Joins joins_;
};

}  // namespace

// If no type is known, as in `day = @run_day`, the names decide.
bool is_about_time(const ValueRange& window, std::string_view column) {
  bool typed = is_temporal(window.type);
  bool untyped = window.type == Type::kUnknown || window.type == Type::kString;
  bool named = hints_at_a_time(column);
  window.for_each_end([&](const End& end) {
    typed = typed || is_temporal(end.point.type) || !end.point.format.empty();
    untyped = untyped && end.point.type == Type::kUnknown;
    named = named || (end.point.anchor && hints_at_a_time(end.point.anchor->name));
  });
  return typed || (untyped && named);
}

ValueRange window_under(Context& context, const Expr& condition, Scope& scope, const TrackedColumn& subject,
                        Joins joins, bool negated) {
  return ConditionReader(context, scope, subject, joins).read(condition, negated);
}

std::vector<TimeFilter> time_filters_in(Context& context, const Expr* condition, Scope& scope) {
  std::vector<TimeFilter> filters;
  if (condition == nullptr) return filters;
  std::vector<ColumnRef> columns;
  collect_columns(context.graph, *condition, scope, columns);
  std::unordered_map<const Column*, std::vector<const Source*>> seen;
  for (const ColumnRef& column : columns) {
    std::vector<const Source*>& sources = seen[column.column];
    context.graph.spend(sources.size());
    if (std::ranges::find(sources, column.source) != sources.end()) continue;
    sources.push_back(column.source);
    ValueRange window =
        window_under(context, *condition, scope, subject_for(context.graph, column), Joins::kIgnore);
    if (window.bounded() && !window.intervals.empty() && is_about_time(window, column.column->name)) {
      filters.push_back({column, std::move(window)});
    }
  }
  return filters;
}

const std::vector<TimeFilter>& time_filters(Context& context, Scope& scope) {
  const auto [entry, is_new] = context.time_filters.try_emplace(&scope);
  std::vector<TimeFilter>& known = entry->second;
  if (!is_new) return known;
  std::vector<TimeFilter> filters = time_filters_in(context, scope.where, scope);
  for (const JoinCondition& join : scope.joins) {
    for (TimeFilter& filter : time_filters_in(context, join.on, scope)) filters.push_back(std::move(filter));
  }
  return known = std::move(filters);
}

}  // namespace prunelint
