#include "rules/checks.h"

namespace prunelint::rules {
namespace {

using enum ConfigFault::Kind;

constexpr auto kFrozen = std::to_array<FaultWords>({
    {kThisBeforeAlias,
     "`this` in `{}` is the model's name before its `alias` and `schema` apply, because dbt takes config "
     "while it parses",
     "this names the wrong table", "spell the table out, as in `{{{{ target.project }}}}.dataset.table`"},
    {kRefInConfig,
     "`ref()` or `source()` in `{}` gives the model's own table, because dbt takes config while it parses",
     "this names the wrong table", "spell the table out, as in `{{{{ target.project }}}}.dataset.table`"},
    {kParseTimeValue,
     "`{}` keeps the value that it has while dbt parses, when no query runs and `is_incremental()` is false",
     "the statement gets the fallback value",
     "a bound that only the warehouse knows can be a variable that `sql_header` declares, with its table "
     "spelled out"},
    {kParseTimeClock, "`{}` reads the clock while dbt parses, and a partial parse keeps that old time",
     "this may be days old", "read the clock in SQL, with `current_date()` or `current_timestamp()`"},
    {kHeaderNeverSent,
     "`sql_header` is never sent: dbt takes it while it parses, when `is_incremental()` and `execute` are "
     "false",
     "this is empty while dbt parses", "set the header without that condition"},
    {kParseTimeHeader,
     "`sql_header` keeps the text that it has while dbt parses, when no query runs and `is_incremental()` is "
     "false",
     "the statement gets the other branch",
     "write the header without that condition; it runs on the first build too"},
    {kHeaderReadsOwnTable,
     "`sql_header` reads the model's own table, and runs on the first build too, when that table is not "
     "there",
     "this fails until the table exists",
     "take the bound from the source or the clock, or use `insert_overwrite`, which declares "
     "`_dbt_max_partition`"},
});

// `dataform run` compiles each time, and no file says how the project is run.
constexpr auto kFrozenInRelease = std::to_array<FaultWords>({
    {kCompileTimeClock,
     "JavaScript works this value out while Dataform compiles, so every run of one compiled release has the "
     "same",
     "this is as old as the release",
     "read the clock in SQL, with `current_date()` or `current_timestamp()`"},
});

}  // namespace

void frozen_predicate(const UnitCheck& check) {
  for (const ConfigFault& fault : check.faults) {
    check.report(Severity::kWarning, fault, kFrozen);
    check.report(Severity::kNote, fault, kFrozenInRelease);
  }
}

}  // namespace prunelint::rules
