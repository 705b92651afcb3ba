#include "rules/checks.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::rules {
namespace {

std::string advice_for(const TypeMismatch& found) {
  if (found.other == Type::kInt64) return "give the number a unit, as in `INTERVAL 1 DAY`";
  if (!found.civil.empty())
    return "put `TIMESTAMP()` around the other side, with your time zone if it is not UTC";
  if (found.unit.empty()) return "convert one side, and leave a partition column bare";
  return found.type == Type::kDate
             ? "convert the DATE to a DATETIME or a TIMESTAMP first"
             : "count in days, or do the arithmetic on a DATE or a DATETIME and convert the result";
}

}  // namespace

void type_mismatch(const StatementCheck& check) {
  for (const TypeMismatch& found : check.rows.type_mismatches) {
    if (!found.partition_column.empty()) {
      check
          .on_rows(Severity::kError, found.at,
                   formatted("BigQuery does not partition by `DATE({0})`, as `{0}` is a DATE",
                             found.partition_column),
                   "this is a DATE already", "partition by the bare column")
          .consequence = "the table cannot be created";
      continue;
    }
    const std::string message = found.unit.empty()
                                    ? formatted("BigQuery has no such operation on {} and {}",
                                                type_name(found.type), type_name(found.other))
                                    : formatted("BigQuery does not take the unit {} for a {} here",
                                                upper_case(found.unit), type_name(found.type));
    Draft& draft =
        check.on_rows(Severity::kError, found.at, message, "no matching signature", advice_for(found));
    draft.consequence = "the statement fails";
    if (found.civil.empty()) continue;
    auto& step = std::get<remedy::Advice>(draft.remedy->action);
    // The edit needs one operand that is known to be a DATE or a DATETIME, beside a TIMESTAMP.
    draft.remedy->revives = true;
    step.condition = "the days are meant in UTC";
    step.edits = {{found.civil.substr(0, 0), keyword("TIMESTAMP(", check.facts.has_lower_case_keywords())},
                  {found.civil.substr(found.civil.size()), ")"}};
  }
}

}  // namespace prunelint::rules
