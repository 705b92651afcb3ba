#include "rules/checks.h"

namespace prunelint::rules {
namespace {

// Elsewhere it may be run once, and in a branch it may be the first load.
Severity severity_of_reload(const StatementFacts& facts) {
  return recurs(facts.schedule) && !facts.is_conditional ? Severity::kWarning : Severity::kNote;
}

}  // namespace

void full_reload(const Check& check) {
  for (const Read* read : check.reads_for(CostRule::kFullReload)) {
    const std::string& target =
        check.facts.rebuilds.empty() ? check.facts.target()->table : check.facts.rebuilds;
    std::string message = formatted(
        "`{}` is rebuilt from the whole history of `{}`; it could resume from its newest partition{}", target,
        read->table,
        check.facts.framework == Framework::kNone ? " and overwrite with `MERGE ... ON FALSE`" : "");
    // The table has the history of its source.
    if (read->usage && read->usage->long_term > 0.0)
      message += formatted(", which would let about {:.0f}% of it reach long-term storage",
                           *read->usage->long_term * 100);
    Draft& draft = check.cost(*read, message, "read whole on every run");
    draft.severity = check.is_small(*read) ? Severity::kNote : severity_of_reload(check.facts);
    draft.at = read->name_span;
    if (!check.facts.incremental_form.advice.empty()) draft.rewrite = check.facts.incremental_form;
  }
  if (const std::optional<FullRun>& run = check.facts.full_run) {
    Draft& draft = check.drafts.emplace_back(
        Draft{severity_of_reload(check.facts), run->options,
              formatted("`{}` is called with `\"run_mode\": \"full\"`, so every run reloads all of history",
                        run->procedure),
              "asks for a full run", "the bill of each run grows with the history of its sources"});
    draft.rewrite = {Safety::kManual,
                     "schedule its incremental mode, and make a full run by hand when one is needed"};
  }
}

}  // namespace prunelint::rules
