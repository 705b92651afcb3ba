// One function for each rule, in the file of its name.
#pragma once

#include "rules/rule.h"

namespace prunelint::rules {

void watermark_scan(const Check& check);
void unpartitioned_target(const Check& check);
void by_source_scan(const Check& check);
void unbounded_or_branch(const Check& check);
void late_partition_filter(const Check& check);
void wrapped_partition_column(const Check& check);
void subquery_bound(const Check& check);
void vacuous_bound(const Check& check);
void join_only_bound(const Check& check);
void unbounded_merge(const Check& check);
void unbounded_update(const Check& check);
void unbounded_delete(const Check& check);
void full_reload(const Check& check);
void unbounded_source(const Check& check);
void missing_partition_guard(const Check& check);
void bound_narrower_than_source(const Check& check);
void deletes_outside_window(const Check& check);
void partial_partition_overwrite(const Check& check);
void partition_filter_required(const Check& check);
void overlapping_append(const Check& check);
void watermark_mismatch(const Check& check);
void short_lookback(const Check& check);
void overwrite_window_unproven(const Check& check);
void null_checkpoint(const Check& check);
void clock_only_window(const Check& check);
void non_atomic_reload(const Check& check);
void invalid_incremental_config(const Check& check);
void broken_partition_filter(const Check& check);
void ignored_predicates(const Check& check);
void frozen_predicate(const Check& check);
void schedule_race(const Check& check);
void syntax_error(const Check& check);
void not_analyzed(const Check& check);
void unused_suppression(const Check& check);

}  // namespace prunelint::rules
