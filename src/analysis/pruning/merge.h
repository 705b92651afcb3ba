// Judges which partitions the clauses of a MERGE let BigQuery skip.
#pragma once

#include "analysis/names/context.h"
#include "analysis/pruning/judgement.h"
#include "syntax/statement.h"

namespace prunelint {

bool has_clause(const ast::Merge& merge, ast::MergeClause::When when);

// Whether ON is constantly false, as in `ON FALSE`, so that there is no join.
bool never_matches(const ast::Merge& merge);

// `clustering` names the target's clustering columns.
Judgement judge_merge_target(Context& context, const Relation& statement, const TrackedColumn& subject,
                             ast::List<std::string> clustering);
Judgement judge_merge_source(Context& context, const Relation& statement, const TrackedColumn& subject);

}  // namespace prunelint
