// The tests on time that pick a plan's rows. One whose start moves with the run picks a batch.
#pragma once

#include <optional>
#include <vector>

#include "analysis/names/context.h"
#include "analysis/plan/plan.h"

namespace prunelint {

struct TimeTest {
  const plan::Node* node;
  const ast::Expr* test;
  plan::Operand tested;
  std::vector<const Column*> bases;
  std::string_view name;
  ValueRange range;
  std::string_view sign;  // It is set for a plain comparison.

  const End* from() const { return range.has_lower_bound() ? &*range.intervals[0].low : nullptr; }
  const Anchor* anchor() const { return from() != nullptr ? from()->point.anchor.get() : nullptr; }
};

// `test` is one of the node's, or a part of one.
std::vector<TimeTest> time_tests_in(Context& context, const plan::Test& test, const plan::Node& node);
// A comparison with one value, whether or not it is about time.
std::optional<TimeTest> bound_in(Context& context, const plan::Test& test, const plan::Node& node);
std::vector<TimeTest> time_tests_of(Context& context, const plan::Plan& plan);

}  // namespace prunelint
