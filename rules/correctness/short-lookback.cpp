#include "rules/checks.h"

namespace prunelint::rules {

void short_lookback(const Check& check) {
  if (!check.facts.load) return;
  for (const WindowRisk& risk : check.facts.load->short_lookbacks) {
    const std::string message = formatted("rows of `{}` may arrive {} late, but it is only read with `{}` {}",
                                          risk.table, risk.detail, risk.column, risk.window);
    Draft& draft =
        check.load(risk.by_default ? Severity::kNote : Severity::kWarning, risk.test, message,
                   formatted("looks back less than {}", risk.detail),
                   formatted("look back at least {}, on the source and the target alike", risk.detail));
    draft.consequence = "rows that arrive after the window has moved on are never loaded";
    for (const Read& read : check.facts.reads) {
      if (read.role == Role::kSource && read.table == risk.table) draft.read = &read;
    }
  }
}

}  // namespace prunelint::rules
