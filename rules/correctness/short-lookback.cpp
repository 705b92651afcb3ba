#include "rules/checks.h"

namespace prunelint::rules {

void short_lookback(const StatementCheck& check) {
  for (const ShortLookback& risk : check.load.short_lookbacks) {
    const std::string late = describe_duration(risk.late_data);
    const std::string message = formatted("rows of `{}` may arrive {} late, but it is only read with `{}` {}",
                                          risk.table, late, risk.column, describe(risk.window));
    Draft& draft = check.on_rows(
        Severity::kWarning, risk.window.test(), message, formatted("looks back less than {}", late),
        formatted("look back at least {}, on the source and the target alike", late));
    if (!risk.is_stated) draft.certainty = Certainty::kDoubtful;
    draft.consequence = "rows that arrive after the window has moved on are never loaded";
    for (const Read& read : check.facts.reads) {
      if (read.role == Role::kSource && read.table == risk.table) draft.read = &read;
    }
  }
}

}  // namespace prunelint::rules
