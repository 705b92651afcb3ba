// The verdict on a wrapper, on one test, and on a whole condition.
#pragma once

#include <vector>

#include "analysis/facts/verdict.h"
#include "analysis/names/context.h"
#include "analysis/names/subject.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

// Decides which functions around a partition column still allow pruning.
struct Wrapping {
  Verdict verdict = Verdict::kPruned;  // pruned, unknown or full
  const ast::Expr* wrapper = nullptr;  // The function at fault, or else the outermost one.
  bool about_time = false;
};

Wrapping judge_wrapping(Graph& graph, const WrappedColumn& carrier, const TrackedColumn& subject);

// `test` is anything but AND, OR, NOT and EXISTS.
Judgement judge_test(Context& context, const ast::Expr& test, Scope& scope, const TrackedColumn& subject,
                     bool negated);

// A null condition bounds nothing.
Judgement judge_condition(Context& context, const ast::Expr* condition, Scope& scope,
                          const TrackedColumn& subject);

// Returns the scan's partition column, once for each type that it may have. The layout must be known.
std::vector<TrackedColumn> partition_subjects(Graph& graph, Relation& scan, const Source* source);

}  // namespace prunelint
