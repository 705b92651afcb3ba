#include <algorithm>
#include "rules/checks.h"

namespace prunelint::rules {
namespace {

// Elsewhere it may be run once, and in a branch it may be the first load.
Severity severity_of_reload(const StatementFacts& facts) {
  return recurs(facts.schedule) && !facts.is_conditional ? Severity::kWarning : Severity::kNote;
}

}  // namespace

void full_reload(const StatementCheck& check) {
  for (const Read* read : check.reads_for(CostRule::kFullReload)) {
    const std::string target =
        check.facts.rebuilds.empty() ? shown(*check.facts.target()) : check.facts.rebuilds;
    std::string message =
        formatted("`{}` is rebuilt from the whole history of `{}` on every run", target, shown(*read));
    // The table has the history of its source.
    if (read->usage && read->usage->long_term > 0.0)
      message += formatted(", which keeps about {:.0f}% of it out of long-term storage",
                           *read->usage->long_term * 100);
    Draft& draft = check.cost(*read, message, "read whole on every run");
    draft.stake = check.is_small(*read) ? Severity::kNote : severity_of_reload(check.facts);
    draft.primary.location = check.place_of(read->name_span);
    if (check.facts.incremental_form) draft.remedy = check.facts.incremental_form;
  }
  const auto says_so = [](const Read& read) {
    return read.cost_rule == CostRule::kUnboundedSource || read.layout->full_scan;
  };
  const Load& load = check.load;
  // An append, a list of partitions and a bound on the target each make a fault in the data of it.
  const bool reloads_everything =
      load.ignores_the_run == Basis::kShown && load.mode != WriteMode::kAppend &&
      !(load.replaced && load.replaced->window.is_stated()) &&
      (!load.hidden_row || load.hidden_row->reason != HiddenRow::Reason::kNoFilter);
  if (reloads_everything && std::ranges::none_of(check.facts.reads, says_so)) {
    check
        .on_rows(
            Severity::kNote, {},
            formatted("`{}` is incremental, but nothing filters its inputs, so each run loads all of them",
                      shown(*check.facts.target())),
            "no filter picks a batch",
            "filter the inputs on incremental runs, which microbatch does for those that have an "
            "`event_time`; or make it a table")
        .consequence = "a run costs more than a rebuild would";
  }
  if (const std::optional<FullRun>& run = check.facts.full_run) {
    Draft& draft = check.report(
        severity_of_reload(check.facts), run->options,
        formatted("`{}` is called with `\"run_mode\": \"full\"`, so every run reloads all of history",
                  run->procedure),
        "asks for a full run",
        "schedule its incremental mode, and make a full run by hand when one is needed");
    draft.consequence = "the bill of each run grows with the history of its sources";
    draft.yields_to_callee = true;
  }
}

}  // namespace prunelint::rules
