// One function for each rule, in the file of its name.
#pragma once

#include "rules/rule.h"

namespace prunelint::rules {

void watermark_scan(const StatementCheck& check);
void unpartitioned_target(const StatementCheck& check);
void by_source_scan(const StatementCheck& check);
void unbounded_or_branch(const StatementCheck& check);
void late_partition_filter(const StatementCheck& check);
void wrapped_partition_column(const StatementCheck& check);
void subquery_bound(const StatementCheck& check);
void vacuous_bound(const StatementCheck& check);
void join_only_bound(const StatementCheck& check);
void unbounded_merge(const StatementCheck& check);
void unbounded_update(const StatementCheck& check);
void unbounded_delete(const StatementCheck& check);
void full_reload(const StatementCheck& check);
void unbounded_source(const StatementCheck& check);
void missing_partition_guard(const StatementCheck& check);
void bound_narrower_than_source(const StatementCheck& check);
void deletes_outside_window(const StatementCheck& check);
void partial_partition_overwrite(const StatementCheck& check);
void partition_filter_required(const StatementCheck& check);
void missing_column(const StatementCheck& check);
void type_mismatch(const StatementCheck& check);
void subquery_in_on(const StatementCheck& check);
void duplicate_source_key(const StatementCheck& check);
void unstable_key(const StatementCheck& check);
void nullable_key(const StatementCheck& check);
void bound_misses_stored_row(const StatementCheck& check);
void missed_change(const StatementCheck& check);
void stale_row(const StatementCheck& check);
void impossible_condition(const StatementCheck& check);
void watermark_edge(const StatementCheck& check);
void partial_aggregate(const StatementCheck& check);
void overlapping_append(const StatementCheck& check);
void watermark_mismatch(const StatementCheck& check);
void short_lookback(const StatementCheck& check);
void overwrite_window_unproven(const StatementCheck& check);
void null_checkpoint(const StatementCheck& check);
void clock_only_window(const StatementCheck& check);
void non_atomic_reload(const StatementCheck& check);
void invalid_incremental_config(const UnitCheck& check);
void broken_partition_filter(const StatementCheck& check);
void ignored_predicates(const UnitCheck& check);
void frozen_predicate(const UnitCheck& check);
void schedule_race(const ProjectCheck& check);
void cost_regression(const ProjectCheck& check);
void needs_full_refresh(const ProjectCheck& check);
void syntax_error(const UnitCheck& check);
void not_analyzed(const UnitCheck& check);
void unused_suppression(const ProjectCheck& check);

}  // namespace prunelint::rules
