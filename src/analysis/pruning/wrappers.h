// Decides which functions around a partition column still allow pruning.
#pragma once

#include "analysis/facts/verdict.h"
#include "analysis/names/subject.h"

namespace prunelint {

struct Wrapping {
  Verdict verdict = Verdict::kPruned;  // pruned, unknown or full
  const ast::Expr* wrapper = nullptr;  // The function at fault, or else the outermost one.
  bool about_time = false;
};

Wrapping judge_wrapping(Graph& graph, const Carrier& carrier, const Subject& subject);

}  // namespace prunelint
