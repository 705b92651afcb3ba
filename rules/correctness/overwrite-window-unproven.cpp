#include <algorithm>

#include "lint/examples.h"
#include "rules/causes.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void overwrite_window_unproven(const StatementCheck& check) {
  const Load& load = check.load;
  if (load.loss || load.partial_partition || unit_shown_to_be_split(load)) return;
  const auto [filter, split] = find_split(load, [](const BatchFilter& each, const Split& step) {
    return step.step == Split::Step::kUnit && step.cause != Split::Cause::kMayCut && each.window.start;
  });
  if (split == nullptr) return;
  const std::string& column = load.replaced->column;
  const std::string& picked = filter->touched.empty() ? filter->time.name : filter->touched;
  Draft& draft =
      check.on_rows(Severity::kNote, load.replaced->window.test(),
                    formatted("`{}` is overwritten by `{}` but filtered on {}, so a partition may lose rows",
                              shown(*check.facts.target()), column,
                              picked.empty() || picked == column ? "its inputs alone" : "`" + picked + "`"),
                    "whole partitions are deleted here",
                    formatted("filter the output on `{}` with the window that is deleted", column));
  check.relate(draft, filter->test, "inputs windowed here");
  draft.example = formatted(
      "a row of the batch whose `{}` is 3 February 2026 replaces all the stored rows of that day", column);
  draft.data_probe = agreement_probe(split->picked_by, split->time);
}

}  // namespace prunelint::rules
