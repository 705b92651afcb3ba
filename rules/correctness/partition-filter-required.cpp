#include <set>

#include "rules/checks.h"

namespace prunelint::rules {

void partition_filter_required(const Check& check) {
  std::set<std::string_view> reported;
  for (const Read& read : check.facts.reads) {
    const bool guarded =
        read.layout->partitions() != nullptr && read.layout->requires_partition_filter == true;
    if (!guarded || read.accepted != Acceptance::kRefused || !reported.insert(read.table).second) continue;
    const std::string message = formatted(
        "BigQuery will refuse this statement: `{}` requires a filter on `{}` alone, against a constant",
        read.table, read.column);
    Draft& draft = check.load(Severity::kError, read.name_span, message, "has `require_partition_filter`",
                              formatted("add `AND {} >= <start>`, outside any OR", read.column));
    draft.read = &read;
    draft.related = {{read.span, "this does not count as one"}};
    const Location& declared = read.layout->partitions()->declared;
    if (declared.file) draft.declaration = {declared, "partitioning declared here"};
    if (read.rewrite.advice.empty()) continue;
    draft.rewrite = read.rewrite;
    // A statement that fails today starts to write.
    if (draft.rewrite->safety == Safety::kSafe) {
      draft.rewrite->safety = Safety::kUnsafe;
      draft.rewrite->condition = "the statement is meant to run";
    }
  }
}

}  // namespace prunelint::rules
