#include "rules/checks.h"

namespace prunelint::rules {

void overwrite_window_unproven(const Check& check) {
  if (!check.facts.load || !check.facts.load->unproven_overwrite) return;
  const WindowRisk& risk = *check.facts.load->unproven_overwrite;
  const std::string message = formatted(
      "`{}` is overwritten by `{}`, but the window of the inputs{} cannot be followed to that column, so a "
      "partition may be replaced by part of its rows",
      check.facts.target()->table, risk.column, risk.detail.empty() ? "" : ", on `" + risk.detail + "`,");
  check
      .load(Severity::kNote, risk.test, message, "whole partitions are deleted here",
            formatted("filter the output on `{}` with the window that is deleted", risk.column))
      .related = {{risk.origin, "inputs windowed here"}};
}

}  // namespace prunelint::rules
