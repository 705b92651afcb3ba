// Judges whether the target of a MERGE, UPDATE or DELETE is pruned.
#pragma once

#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"

namespace prunelint {

struct TargetJudgement {
  Judgement judgement;
  TrackedColumn
      subject;  // The partition column or, if the layout is unknown, any column that the cause is about.
};

TargetJudgement judge_target(Context& context, const Relation& statement, const Source& target);

// The values of the subject in the target rows that can affect the statement.
ValueRange touched_window(Context& context, const Relation& statement, const TrackedColumn& subject);

}  // namespace prunelint
