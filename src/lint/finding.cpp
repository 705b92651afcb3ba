#include "lint/finding.h"
#include "catalog/table_name.h"

namespace prunelint {

void Fix::withhold_edits() {
  safety = Safety::kManual;
  files.clear();
}

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::kOff: return "off";
    case Severity::kNote: return "note";
    case Severity::kWarning: return "warning";
    default: return "error";
  }
}

std::string_view name_of(Safety safety) {
  if (safety == Safety::kManual) return "manual";
  return safety == Safety::kSafe ? "safe" : "unsafe";
}

std::string_view name_of(Role role) { return role == Role::kTarget ? "target" : "source"; }

std::optional<Severity> severity_named(std::string_view name) {
  for (const Severity severity : {Severity::kOff, Severity::kNote, Severity::kWarning, Severity::kError}) {
    if (name == name_of(severity)) return severity;
  }
  return std::nullopt;
}

Fill fill_of(const StatementFacts& statement) {
  Fill fill{table_key(statement.target()->table)};
  for (const LoadInput& input : statement.load->inputs) fill.inputs.push_back(table_key(input.table));
  return fill;
}

std::string advice_of(const Help& help) {
  return help.condition.empty() ? help.advice : help.advice + "; right if " + help.condition;
}

}  // namespace prunelint
