#include "analysis/plan/wholeness.h"

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/types.h"
#include "analysis/plan/dependencies.h"

namespace prunelint::plan {

namespace {

bool holds_a_join(const Node* node) {
  while (node->inputs.size() == 1) node = node->inputs[0];
  return node->as<Join>() != nullptr || std::ranges::any_of(node->inputs, holds_a_join);
}

}  // namespace

bool may_be_a_time(Graph& graph, const Term& term, const std::vector<TimeTest>& all_tests) {
  return std::ranges::any_of(terms_behind({&term}), [&](const Term* part) {
    if (part->expr != nullptr)
      return part->expr->traits.hole || is_temporal(type_of(graph, *part->expr, *part->scope));
    const auto tests_it = [part](const TimeTest& test) { return share_a_column(test.bases, {part->column}); };
    return part->column != nullptr &&
           (is_temporal(part->column->type.value_or(Type::kUnknown)) || hints_at_a_time(part->column->name) ||
            std::ranges::any_of(all_tests, tests_it));
  });
}

Wholeness keeps_whole(const Plan& plan, const TimeTest& test, const Node& group,
                      const std::vector<TimeTest>& all_tests) {
  const Terms keys = terms_of(*group.keys());
  // `day = @run_date` holds the day to one value within a batch only.
  if (test.tested.term != nullptr && Dependencies(plan, keys, test.node).decides(*test.tested.term, group))
    return Wholeness::kWhole;
  const auto is_a_time = [&](const Operand& key) {
    return may_be_a_time(plan.graph(), *key.term, all_tests) ||
           std::ranges::any_of(prunelint::columns_behind(plan.graph(), *key.expr, *key.scope),
                               hints_at_a_time, &Column::name);
  };
  return std::ranges::any_of(*group.keys(), is_a_time) ? Wholeness::kIfInStep : Wholeness::kCut;
}

const TimeTest* start_that_thins_out(const Term& figure, const std::vector<TimeTest>& tests) {
  const bool is_joined = holds_a_join(figure.origin);
  std::optional<Terms> inputs;
  const auto found = std::ranges::find_if(tests, [&](const TimeTest& test) {
    if (test.anchor() == nullptr || !test.node->lies_under(*figure.origin)) return false;
    if (is_joined && !inputs) inputs = columns_behind({&figure});
    return !is_joined || std::ranges::find_first_of(*inputs, test.bases, {}, &Term::column) != inputs->end();
  });
  return found != tests.end() ? &*found : nullptr;
}

}  // namespace prunelint::plan
