#include "analysis/plan/wholeness.h"

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/types.h"
#include "analysis/plan/dependencies.h"

namespace prunelint::plan {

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
  if (test.tested.term != nullptr && Dependencies(plan, keys).decides(*test.tested.term, group))
    return Wholeness::kWhole;
  const auto is_a_time = [&](const Operand& key) {
    return may_be_a_time(plan.graph(), *key.term, all_tests) ||
           std::ranges::any_of(prunelint::columns_behind(plan.graph(), *key.expr, *key.scope),
                               hints_at_a_time, &Column::name);
  };
  return std::ranges::any_of(*group.keys(), is_a_time) ? Wholeness::kIfInStep : Wholeness::kCut;
}

bool thins_out(const TimeTest& test, const Operand& value) {
  const Node& group = *value.term->origin;
  if (!test.node->lies_under(group)) return false;
  bool is_joined = false;
  for (std::vector<const Node*> pending = {&group}; !pending.empty() && !is_joined;) {
    const Node* node = pending.back();
    pending.pop_back();
    is_joined = node->as<Join>() != nullptr;
    pending.insert(pending.end(), node->inputs.begin(), node->inputs.end());
  }
  return !is_joined || std::ranges::any_of(columns_behind({value.term}), [&test](const Term* input) {
    return std::ranges::count(test.bases, input->column) > 0;
  });
}

}  // namespace prunelint::plan
