// The reasons for verdicts. docs/pruning.md gives the sources.
#pragma once

#include "analysis/facts/verdict.h"

namespace prunelint::evidence {

using enum Evidence::Grade;

inline constexpr Evidence kConstantBound{"the partition column is compared with a constant", kDocumented};
inline constexpr Evidence kPruningWrapper{"the function around the partition column is one that prunes",
                                          kMeasured};
inline constexpr Evidence kNullPartition{"`IS NULL` selects the one partition of NULLs", kDocumented};
inline constexpr Evidence kConstantRow{"a join to one row of constants is folded into a bound", kMeasured};
inline constexpr Evidence kShardFilter{"`_TABLE_SUFFIX` is tested against constants", kDocumented};
inline constexpr Evidence kEveryClauseBounded{"there is no INSERT, and every WHEN clause has a bound",
                                              kDocumented};

inline constexpr Evidence kNoTest{"nothing bounds the partition column", kDocumented};
inline constexpr Evidence kSameRow{"the partition column is compared with a value of the same row",
                                   kDocumented};
inline constexpr Evidence kSubquery{
    "the bound is a subquery, whose value is not known when the scan is planned", kDocumented};
inline constexpr Evidence kJoin{"the partition column is only compared with another table's column",
                                kDocumented};
inline constexpr Evidence kBlockingWrapper{
    "the partition column is inside a function or arithmetic that does not prune", kMeasured,
    Evidence::Topic::kBlockingWrapper};
inline constexpr Evidence kOrBranch{"one branch of an OR has no bound", kDocumented};
inline constexpr Evidence kVacuous{"the test on the partition column excludes next to nothing", kMeasured};
inline constexpr Evidence kEndsAtPresent{
    "an end at the present leaves out only rows that are dated in the future", kInferred};
inline constexpr Evidence kBehindWindow{
    "the bound stands outside a window function that is not partitioned by the column", kMeasured};
inline constexpr Evidence kBehindLimit{"the bound stands outside a LIMIT", kInferred};
inline constexpr Evidence kPreservedSide{
    "the bound stands in the ON of an outer join, which keeps this table's rows anyway", kInferred};
inline constexpr Evidence kInsertsFailingRows{"source rows that fail ON are inserted, so all are read",
                                              kInferred};
inline constexpr Evidence kLateFilter{"the bound stands in WHEN MATCHED, but a match in any partition counts",
                                      kInferred};
inline constexpr Evidence kBySource{"a NOT MATCHED BY SOURCE clause has no constant bound", kDocumented,
                                    Evidence::Topic::kBySource};
inline constexpr Evidence kKeyedBySource{"NOT MATCHED BY SOURCE is bounded, but the join on the key is not",
                                         kDocumented, Evidence::Topic::kKeyedBySource};
inline constexpr Evidence kFullOuterJoin{
    "INSERT with NOT MATCHED BY SOURCE usually takes a full outer join, which is not pruned", kDocumented,
    Evidence::Topic::kFullOuterJoin};
inline constexpr Evidence kUnpartitioned{"the table has no partitions", kDocumented};
inline constexpr Evidence kWipe{"every row is deleted", kDocumented};
inline constexpr Evidence kAnyLayout{"no column has a bound that prunes, whatever the partitioning",
                                     kInferred};

inline constexpr Evidence kClustered{
    "nothing prunes at plan time, but a clustered table may be skipped in part at run time", kInferred};

inline constexpr Evidence kBoundAcrossJoin{
    "only the other side of the join has a bound, and BigQuery is not known to carry it across", kDisputed};
inline constexpr Evidence kDisputedWrapper{
    "reports disagree on whether the function around the partition column prunes", kDisputed,
    Evidence::Topic::kDisputedWrapper};
inline constexpr Evidence kNullSafeKey{
    "a key matched with IS NOT DISTINCT FROM has kept a partition filter from being used", kDisputed,
    Evidence::Topic::kNullSafeKey};
inline constexpr Evidence kBoundedOuterJoin{
    "ON and NOT MATCHED BY SOURCE are both bounded, a shape that has not been measured", kNone};
inline constexpr Evidence kUnmeasured{"this form of bound has not been measured", kNone};
inline constexpr Evidence kHole{"an unknown template value may hide a bound", kNone};
inline constexpr Evidence kTemplateBranch{
    "it depends on a condition of the template whose value is not known", kNone};
inline constexpr Evidence kForeignStatement{"it is not known which statement the framework sends", kNone};
inline constexpr Evidence kRefusedFilter{
    "the filter that the framework pastes in makes the statement invalid", kInferred};
inline constexpr Evidence kCopyJobs{"partitions are replaced by copy jobs, which scan nothing", kDocumented};
inline constexpr Evidence kHiddenReader{"a part of the query that a template writes may read it", kNone};
inline constexpr Evidence kOutOfSight{"the rows go into a table function, PIVOT or recursion", kNone};
inline constexpr Evidence kUnknownLayout{"the table's layout is not known", kNone};

inline constexpr Evidence kOnlyWritten{"the statement writes the table without reading it", kDocumented};
inline constexpr Evidence kNoRows{"the condition is never true, or the rows are never used", kInferred};
inline constexpr Evidence kViewDefinition{
    "a view reads its tables when it is queried, not when it is created", kDocumented};

}  // namespace prunelint::evidence
