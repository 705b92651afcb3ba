#include "rules/checks.h"

namespace prunelint::rules {

void overwrite_window_unproven(const StatementCheck& check) {
  if (!check.load.unproven_overwrite) return;
  const auto& [deleted, input] = *check.load.unproven_overwrite;
  const std::string message = formatted(
      "`{}` is overwritten by `{}` but filtered on {}, so a partition may lose rows",
      shown(*check.facts.target()), deleted.column,
      input.column.empty() || input.column == deleted.column ? "its inputs alone" : "`" + input.column + "`");
  Draft& draft =
      check.on_rows(Severity::kNote, deleted.window.test(), message, "whole partitions are deleted here",
                    formatted("filter the output on `{}` with the window that is deleted", deleted.column));
  check.relate(draft, input.window.test(), "inputs windowed here");
}

}  // namespace prunelint::rules
