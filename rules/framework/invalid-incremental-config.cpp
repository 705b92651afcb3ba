#include "rules/checks.h"

namespace prunelint::rules {
namespace {

using enum ConfigFault::Kind;

constexpr auto kInvalid = std::to_array<FaultWords>({
    {kPartitionByIsNoDict, "`partition_by` must be a dict with a `field`, so the run fails",
     "dbt parses this, and refuses it when it runs",
     "write `partition_by={{'field': '{}', 'data_type': 'date'}}`, with the column's type"},
    {kFieldIsAnExpression,
     "dbt pastes the partition field after an alias, and `{}` is not a column, so the overwrite fails",
     "not a column's name", "name the bare column, and give its `data_type` and `granularity`"},
    {kUnknownPartitionType,
     "dbt knows no `data_type` `{}`, so it cannot partition the table that the model loads",
     "not a type that dbt partitions by", "use `date`, `datetime`, `timestamp` or `int64`"},
    {kColumnAmongPartitions, "`partitions` lists the column `{}` itself, so each run deletes every partition",
     "this takes values",
     "list the values to replace, or remove `partitions` so that dbt takes them from the batch"},
    {kMaxPartitionInFirstBuild, "`_dbt_max_partition` is not declared, so the statement fails",
     "an undeclared name", "put the filter under `{{% if is_incremental() %}}`"},
    {kUnknownStrategy, "BigQuery's adapter has no strategy `{}`, so the run fails",
     "only merge, insert_overwrite and microbatch exist",
     "use `merge` with a `unique_key`, or `insert_overwrite` to replace whole partitions"},
    {kAppendStrategy, "BigQuery's adapter has no strategy `{}`, so the run fails",
     "only merge, insert_overwrite and microbatch exist",
     "use `merge` without a `unique_key`, which appends"},
    {kStrategyNeedsPartitions, "`{}` needs `partition_by`, so the run fails",
     "this replaces partitions, and the model has none", "add `partition_by`, or use `merge`"},
    {kGranularityMissing,
     "microbatch needs `granularity` spelled out equal to `batch_size`, `{}`, so the run fails",
     "this has no `granularity`", "put `'granularity': '{}'` in `partition_by`"},
    {kGranularityDiffers,
     "microbatch needs `granularity` spelled out equal to `batch_size`, `{}`, so the run fails",
     "this has another `granularity`", "put `'granularity': '{}'` in `partition_by`"},
    {kPredicatesAreAString, "`{}` must be a list, and is a string, so the run fails", "a string",
     "put the predicate in a list"},
    {kCopyNeedsOverwrite, "`copy_partitions` needs an overwrite strategy, so the run fails",
     "the strategy is merge", "set `incremental_strategy='insert_overwrite'`, or drop `copy_partitions`"},
    {kKeysInOneString,
     "dbt pastes each `unique_key` after an alias, and `{}` is not a column, so the MERGE fails",
     "not a column's name", "write the columns as a list, one to an item"},
    {kKeyIsAnExpression,
     "dbt pastes each `unique_key` after an alias, and `{}` is not a column, so the MERGE fails",
     "not a column's name", "list the columns, or select the expression as a column and name that"},
    {kJinjaInPredicate, "dbt does not render Jinja inside a predicate's string, so BigQuery gets the braces",
     "this holds `{{{{ }}}}` inside a string",
     "join the parts with `~`, as in `\"... >= '\" ~ var('start') ~ \"'\"`"},
    {kMaxPartitionInBody, "`_dbt_max_partition` is not declared under this strategy, so the statement fails",
     "an undeclared name",
     "dbt declares it for `insert_overwrite` without `partitions`; elsewhere, ask for the value with "
     "`run_query` in the body"},
    {kMaxPartitionInPredicate,
     "`_dbt_max_partition` is not declared in the job that runs the MERGE, so it fails",
     "this uses an undeclared name",
     "use `insert_overwrite`, or bound the target by the clock or by a variable of `sql_header`"},
    {kMarkerWithoutMacro,
     "the project lacks the macro that `prunelint_batch_bound` calls for, so BigQuery takes it for a column "
     "and the MERGE fails",
     "no macro takes this marker",
     "add `macros/prunelint.sql` to the project and to version control, or remove the marker"},
    {kConstantWithoutMacro, "the project lacks the macro `prunelint_constant`, so the model does not compile",
     "an undefined macro", "add `macros/prunelint.sql` to the project and to version control"},
    {kNotAnArray, "`{}` must be an array, so Dataform refuses the action", "refused", "put it in brackets"},
    {kFilterBesidePredicates,
     "`updatePartitionFilter` and `incrementalPredicates` are both set, so Dataform refuses the action",
     "refused", "keep one of them"},
    {kUnknownSetting, "there is no setting `{}`, so Dataform refuses the action", "refused",
     "correct its spelling"},
    {kKeyAmongOptions, "`{}` is no option of `bigquery`, so Dataform refuses the action", "refused",
     "move it out of `bigquery`, beside `type`"},
    {kAmbiguousInPredicate,
     "`{}` is on both sides of the MERGE, so it is ambiguous in a predicate, and the MERGE fails",
     "this gets no alias", "write `DATAFORM_DEST.{}`"},
    {kOverwriteNeedsPartitionBy, "INSERT_OVERWRITE needs `partitionBy`, so Dataform refuses the action",
     "refused", "add `partitionBy`"},
    {kMergeNeedsKey, "MERGE needs a `uniqueKey`, so Dataform refuses the action", "refused",
     "add `uniqueKey`"},
    {kMisspeltConfigBlock,
     "Dataform knows a config block only as `config {{`, so it runs this file as a plain operation, which "
     "fails",
     "this needs exactly one space", "write `config {{`"},
});

constexpr auto kPassedOver = std::to_array<FaultWords>({
    {kIgnoredPartitioning, "dbt knows no `data_type` `{}`, so it builds the table without partitions",
     "not a type that BigQuery partitions by",
     "partition on a date, a time or an integer, or use `cluster_by`"},
    {kVariableUnderSchemaChange,
     "with `onSchemaChange`, Dataform's CLI first runs the query inside a procedure, where `{}` is unknown",
     "`pre_operations` declares this", "drop `onSchemaChange`, or write the value in the query itself"},
    {kUncalledTest, "`{}` is tested but not called, so a full refresh takes the same branch as any other run",
     "this is the function, and not its answer", "write `{}()`"},
});

constexpr auto kFailsOnSomeRuns = std::to_array<FaultWords>({
    {kEmptyQueriedList, "when its query finds no row, this list leaves `in ()`, so the run fails",
     "this may be empty", "test the list's length first, and write `false` for an empty one"},
});

}  // namespace

void invalid_incremental_config(const UnitCheck& check) {
  for (const ConfigFault& fault : check.faults) {
    check.report(Severity::kWarning, fault, kPassedOver);
    check.report(Severity::kNote, fault, kFailsOnSomeRuns);
    Draft* draft = check.report(Severity::kError, fault, kInvalid);
    const std::string_view text = fault.editable;
    if (draft == nullptr) continue;
    auto& step = std::get<remedy::Advice>(draft->remedy->action);
    step.new_files = fault.new_files;
    if (!step.new_files.empty()) step.condition = "the model is meant to use that macro";
    if (text.empty()) continue;
    const bool is_block = fault.kind == kMisspeltConfigBlock;
    step.condition =
        is_block ? "the config is meant to apply" : "the predicate covers every row that the batch matches";
    step.edits = is_block ? Edits{{text, "config {"}}
                          : Edits{{text.substr(0, 0), "["}, {text.substr(text.size()), "]"}};
  }
}

}  // namespace prunelint::rules
