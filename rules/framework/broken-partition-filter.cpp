#include "rules/checks.h"

namespace prunelint::rules {
namespace {

using enum ConfigFault::Kind;

constexpr auto kBroken = std::to_array<FaultWords>({
    {kPlaceholderInQuotes,
     "`${{...}}` in a quoted string of the config is not evaluated, so BigQuery gets it as it stands",
     "only a string in backticks takes placeholders"},
    {kUnparsableFilter, "`updatePartitionFilter` is not a valid condition, so the MERGE fails",
     "this cannot be parsed"},
    {kFilterHasAlias,
     "Dataform pastes `updatePartitionFilter` after the target's alias, so `{}` gets two, and the MERGE "
     "fails",
     "this has an alias already"},
    {kFilterStartsWithNoColumn,
     "Dataform pastes `updatePartitionFilter` after the target's alias and a dot, and `{}` is not a column, "
     "so the MERGE fails",
     "this must start with a bare column"},
    {kAmbiguousInFilter,
     "only the start of `updatePartitionFilter` gets the target's alias, so the later `{}` is ambiguous, and "
     "the MERGE fails",
     "both sides of the MERGE have that column"},
    {kOrEscapesKey,
     "Dataform pastes `updatePartitionFilter` with no parentheses, so its OR escapes the key match, and "
     "unrelated rows are overwritten",
     "this has an OR"},
    {kOrEscapesPartitions,
     "Dataform pastes `updatePartitionFilter` with no parentheses, so its OR escapes the list of partitions, "
     "and other rows are deleted",
     "this has an OR"},
});

}  // namespace

// It is reported with the load, because the source's window may be what mends the filter.
void broken_partition_filter(const StatementCheck& check) {
  if (!check.facts.is_models_load) return;
  for (const ConfigFault& fault : check.faults) {
    if (Draft* draft = check.report(Severity::kError, fault, kBroken))
      draft->remedy = {remedy::RepairFilter{}};
  }
}

}  // namespace prunelint::rules
