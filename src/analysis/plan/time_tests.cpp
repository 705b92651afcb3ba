#include "analysis/plan/time_tests.h"

#include "analysis/names/lineage.h"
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
  const bool is_watermark = point->anchor && point->anchor->is_watermark();
  if (!is_watermark && !is_temporal(type) && !is_about_time(Window::at(*point), name)) return std::nullopt;
  TimeTest found{.test = test.written,
                 .tested = tested,
                 .bases = base_columns(context.graph, *tested.expr, scope),
                 .name = name,
                 .has_end = how != kGt && how != kGe,
                 .start = &value};
  if (how != kLt && how != kLe) found.from = End{*point, how != kGt, test.written->source};
  if (test.written->kind == ast::Kind::kCompare)
    found.sign = first_token(between((*test.written)[0].source, (*test.written)[1].source));
  return found;
}

std::optional<TimeTest> compared_in(Context& context, const plan::Test& test) {
  const ast::Expr& core = *test.core.expr;
  if (core.kind == ast::Kind::kBetween && !test.is_negated)
    return against(context, test, {test.core.term->inputs[0], core.children[0], test.core.scope},
                   ast::Compare::kEq, core[1]);
  if (!test.comparison) return std::nullopt;
  const auto& [left, how, right] = *test.comparison;
  const std::optional<TimeTest> found = against(context, test, left, how, *right.expr);
  return found ? found : against(context, test, right, flipped(how), *left.expr);
}

// In `JOIN (SELECT MAX(day) FROM t WHERE day >= ...)`, the test shapes a single value and picks no rows.
bool feeds_a_single_value(const plan::Node& node) {
  for (const plan::Node* above = node.reader; above != nullptr; above = above->reader) {
    if (above->as<plan::Aggregate>() != nullptr && above->keys()->empty() && above->reader != nullptr)
      return true;
  }
  return false;
}

}  // namespace

std::vector<TimeTest> time_tests_of(Context& context, const plan::Plan& plan) {
  std::vector<TimeTest> tests;
  for (const plan::Node& node : plan.nodes()) {
    for (const plan::Test& test : node.tests()) {
      if (feeds_a_single_value(node)) continue;
      if (std::optional<TimeTest> found = compared_in(context, test)) {
        tests.emplace_back(std::move(*found)).node = &node;
        continue;
      }
      for (const TimeFilter& filter : time_filters_in(context, test.written, *test.core.scope)) {
        const Interval& first = filter.window.intervals[0];
        tests.push_back({&node,
                         test.written,
                         {},
                         base_columns(context.graph, *filter.column.column),
                         filter.column.column->name,
                         first.low,
                         first.high.has_value()});
      }
    }
  }
  return tests;
}

}  // namespace prunelint
