#include "rules/checks.h"

namespace prunelint::rules {

void overwrite_window_unproven(const StatementCheck& check) {
  if (!check.load.unproven_overwrite) return;
  const auto& [deleted, input] = *check.load.unproven_overwrite;
  const std::string message = formatted(
      "`{}` is overwritten by `{}`, but the window of the inputs{} cannot be followed to that column, so a "
      "partition may be replaced by part of its rows",
      check.facts.target()->table, deleted.column,
      input.column.empty() ? "" : ", on `" + input.column + "`,");
  Draft& draft =
      check.on_rows(Severity::kNote, deleted.window.test(), message, "whole partitions are deleted here",
                    formatted("filter the output on `{}` with the window that is deleted", deleted.column));
  check.relate(draft, input.window.test(), "inputs windowed here");
}

}  // namespace prunelint::rules
