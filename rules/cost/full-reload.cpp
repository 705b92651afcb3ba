#include "rules/checks.h"

namespace prunelint::rules {

void full_reload(const Check& check) {
  for (const Read* read : check.blamed(Waste::kFullReload)) {
    const Read& target = *check.facts.target();
    std::string message = formatted(
        "`{}` is rebuilt from the whole history of `{}`; it could resume from its newest partition{}",
        target.table, read->table,
        check.facts.framework == Framework::kNone ? " and overwrite with `MERGE ... ON FALSE`" : "");
    // The table has the history of its source.
    if (read->usage && read->usage->long_term > 0.0)
      message += formatted(", which would let about {:.0f}% of it reach long-term storage",
                           *read->usage->long_term * 100);
    Draft& draft = check.cost(*read, message, "read whole on every run");
    draft.severity = Severity::kNote;
    draft.at = read->site;
    if (!check.facts.incremental_form.advice.empty()) draft.rewrite = check.facts.incremental_form;
  }
}

}  // namespace prunelint::rules
