#include <set>

#include "rules/checks.h"

namespace prunelint::rules {

namespace {

// A load that filters none of its sources gets one finding for them all.
size_t others_read_whole(const StatementFacts& facts, const Read& told) {
  std::set<std::string_view> tables;
  for (const Read& read : facts.reads) {
    if (read.role == Role::kSource && read.cause == Cause::kNoBound && read.drives_load)
      tables.insert(read.table);
  }
  for (const Read& read : facts.reads) {
    if (read.cost_rule != CostRule::kNone) tables.erase(read.table);
  }
  return told.span.empty() && told.other_time_filter.empty() ? tables.size() : 0;
}

}  // namespace

void unbounded_source(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kUnboundedSource)) {
    std::string cause = read->span.empty() || read->verdict == Verdict::kRuntime
                            ? formatted("nothing bounds `{}`", read->column)
                            : std::string(read->evidence->reason);
    if (!read->other_time_filter.empty())
      cause = formatted("it is filtered on `{}`, but the partition column is `{}`", read->other_time_filter,
                        read->column);
    if (const size_t others = others_read_whole(check.facts, *read); others > 0)
      cause += formatted(", nor {}", counted(others, "other source"));
    Draft& draft = check.cost(*read, formatted("{}: {}", check.scan_of(*read), cause),
                              formatted("no constant bound on `{}` reaches this scan", read->column));

    draft.primary.location = check.place_of(read->name_span);
    check.relate(draft, read->span, "this does not prune it");
  }
}

}  // namespace prunelint::rules
