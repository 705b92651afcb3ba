#include "analysis/cost/wording.h"
#include "report/audit/formats.h"
#include "text/unicode.h"

namespace prunelint::audit {

void write_text(std::ostream& out, const Report& report, const Style& style, size_t top) {
  for (size_t index = 0; index < std::min(top, report.findings.size()); ++index) {
    const Habit& habit = report.findings[index];
    out << formatted("{}. {} {}", index + 1, style(habit.is_advice() ? Ink::kCyan : Ink::kYellow, habit.rule),
                     style(Ink::kBold, habit.table));
    if (!habit.is_advice())
      out << formatted(": {} for {} in {}, {}", describe_dollars(report.tariff.dollars(habit.bytes_billed)),
                       describe_bytes(habit.bytes_billed), counted(habit.runs, "run"),
                       describe_slots(habit.slot_ms));
    out << '\n';
    for (const auto& [name, text] : details_of(habit, report.tariff))
      out << formatted("   {} {}\n", style(Ink::kBlue, formatted("{}:", name)), printable(one_line(text)));
    out << '\n';
  }
  for (size_t index = 0; index < std::min(top, report.disputed.size()); ++index) {
    const Habit& habit = report.disputed[index];
    out << printable(formatted("The plans and the SQL of job {} on {} disagree: {}.", habit.job_id,
                               habit.table, habit.diagnosis.disagreement))
        << "\n\n";
  }
  if (report.split)
    out << style(Ink::kBold, formatted("Before {}, and from then on", format_time(*report.split))) << '\n';
  for (size_t index = 0; index < std::min(top, report.comparisons.size()); ++index) {
    const Comparison& each = report.comparisons[index];
    const std::string change = describe_change(each);
    out << printable(formatted("   {} {} by {}: {}, then {}{}", each.table, each.writes ? "written" : "read",
                               each.producer, describe(each.before), describe(each.after),
                               change.empty() ? "" : " (" + change + ")"))
        << '\n';
  }
  if (report.split) out << '\n';
  for (const std::string& line : summary_of(report, top)) out << line << '\n';
}

}  // namespace prunelint::audit
