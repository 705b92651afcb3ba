// The tests on time that pick a plan's rows. One whose start moves with the run picks a batch.
#pragma once

#include "analysis/names/context.h"
#include "analysis/plan/plan.h"

namespace prunelint {

struct TimeTest {
  const plan::Node* node;
  const ast::Expr* test;
  plan::Operand tested;  // It is empty for a list, and for a test such as `DATE_DIFF(today, day, DAY) < 3`.
  std::vector<const Column*> bases;
  std::string_view name;
  std::optional<End> from;
  bool has_end = false;
  const ast::Expr* start = nullptr;  // These two are set for a plain comparison.
  std::string_view sign;

  const Anchor* anchor() const { return from ? from->point.anchor.get() : nullptr; }
};

std::vector<TimeTest> time_tests_of(Context& context, const plan::Plan& plan);

}  // namespace prunelint
