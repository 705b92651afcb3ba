#include "analysis/plan/time_tests.h"

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/subject.h"
#include "analysis/names/types.h"
#include "analysis/windows/conditions.h"
#include "analysis/windows/constants.h"
#include "syntax/parser.h"

namespace prunelint {
namespace {

std::string_view last_name_in(const ast::Expr& value) {
  std::string_view name;
  has_part(value, [&name](const ast::Expr& part) {
    return part.kind == ast::Kind::kName && !(name = part.text).empty();
  });
  return name;
}

// Unlike a window, this also reads a test on a field, or inside a function that is not followed.
std::optional<TimeTest> against(Context& context, const plan::Test& test, const plan::Operand& tested,
                                ast::Compare how, const ast::Expr& value) {
  using enum ast::Compare;
  Scope& scope = *tested.scope;
  if (how == kNe || how == kNotDistinct || how == kDistinct) return std::nullopt;
  const Type type = type_of(context.graph, *tested.expr, scope);
  const std::optional<Point> point = bound_value(context, value, scope, type);
  if (!point || bound_value(context, *tested.expr, scope, Type::kUnknown)) return std::nullopt;
  const std::string_view name = last_name_in(*tested.expr);

  ValueRange range = ValueRange::at(*point, test.written->source);

  Interval& only = range.intervals[0];
  only.low->inclusive = how != kGt;
  only.high->inclusive = how != kLt;
  if (how == kLt || how == kLe) only.low.reset();
  if (how == kGt || how == kGe) only.high.reset();
  range.type = type;
  TimeTest found{.test = test.written,
                 .tested = tested,
                 .bases = base_columns(context.graph, *tested.expr, scope),
                 .name = name,
                 .range = std::move(range)};
  if (test.written->kind == ast::Kind::kCompare)
    found.sign = first_token(between((*test.written)[0].source, (*test.written)[1].source));
  return found;
}

std::optional<TimeTest> compared_in(Context& context, const plan::Test& test) {
  const ast::Expr& core = *test.core.expr;
  if (core.kind == ast::Kind::kBetween && !test.is_negated) {
    const plan::Operand tested{test.core.term->inputs[0], core.children[0], test.core.scope};
    std::optional<TimeTest> found = against(context, test, tested, ast::Compare::kGe, core[1]);
    const std::optional<Point> last =
        found ? bound_value(context, core[2], *tested.scope, found->range.type) : std::nullopt;
    if (last) found->range.intervals[0].high = End{*last, true, test.written->source};
    return found;
  }
  if (!test.comparison) return std::nullopt;
  const auto& [left, how, right] = *test.comparison;
  const std::optional<TimeTest> found = against(context, test, left, how, *right.expr);
  return found ? found : against(context, test, right, flipped(how), *left.expr);
}

// `id > (SELECT MAX(id) FROM this)` counts too.
bool is_on_time(const TimeTest& test) {
  bool has_watermark = false;
  test.range.for_each_end([&has_watermark](const End& end) {
    has_watermark = has_watermark || (end.point.anchor && end.point.anchor->is_watermark());
  });
  ValueRange untyped = test.range;
  untyped.type = Type::kUnknown;
  return has_watermark || is_temporal(test.range.type) || is_about_time(untyped, test.name);
}

std::optional<plan::Operand> mention_of(Graph& graph, const ColumnRef& column, const plan::Operand& value) {
  if (value.expr->kind == ast::Kind::kName)
    return resolve(graph, *value.expr, *value.scope).ref == column ? std::optional(value) : std::nullopt;
  for (const plan::Operand& part : plan::parts_of(value)) {
    if (std::optional<plan::Operand> found = mention_of(graph, column, part)) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<TimeTest> bound_in(Context& context, const plan::Test& test, const plan::Node& node) {
  std::optional<TimeTest> found = compared_in(context, test);
  if (found) found->node = &node;
  return found;
}

std::vector<TimeTest> time_tests_in(Context& context, const plan::Test& test, const plan::Node& node) {
  std::vector<TimeTest> tests;
  if (std::optional<TimeTest> found = bound_in(context, test, node); found && is_on_time(*found))
    return {std::move(*found)};
  // A list of days, or `DATE_DIFF(today, day, DAY) < 3`.
  for (TimeFilter& filter : time_filters_in(context, test.written, *test.core.scope)) {
    if (const std::optional<plan::Operand> tested = mention_of(context.graph, filter.column, test.core))
      tests.push_back({&node, test.written, *tested, base_columns(context.graph, *filter.column.column),
                       filter.column.column->name, std::move(filter.window)});
  }
  return tests;
}

std::vector<TimeTest> time_tests_of(Context& context, const plan::Plan& plan) {
  std::vector<TimeTest> tests;
  for (const plan::Node& node : plan.nodes()) {
    for (const plan::Test& test : node.tests()) {
      if (!node.feeds_a_single_value())
        std::ranges::move(time_tests_in(context, test, node), std::back_inserter(tests));
    }
  }
  return tests;
}

}  // namespace prunelint
