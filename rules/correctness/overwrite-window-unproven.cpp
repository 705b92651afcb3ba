#include "rules/checks.h"

namespace prunelint::rules {

void overwrite_window_unproven(const Check& check) {
  if (!check.facts.load || !check.facts.load->unproven_overwrite) return;
  const WindowRisk& risk = *check.facts.load->unproven_overwrite;
  const std::string message = formatted(
      "`{}` is overwritten by `{}`, but the inputs are windowed on {}, so a partition may be replaced by "
      "part of its rows",
      check.facts.target()->table, risk.column,
      risk.detail.empty() ? "another column" : "`" + risk.detail + "`");
  check
      .load(Severity::kNote, risk.test, message, "whole partitions are deleted here",
            formatted("filter the output on `{}` with the window that is deleted", risk.column))
      .related = {{risk.origin, "inputs windowed here"}};
}

}  // namespace prunelint::rules
