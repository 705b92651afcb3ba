#include "lint/words.h"
#include "report/audit/formats.h"
#include "text/unicode.h"

namespace prunelint::audit {

void write_text(std::ostream& out, const Report& report, const Style& style, size_t top) {
  for (size_t index = 0; index < std::min(top, report.findings.size()); ++index) {
    const RecurringJob& job = report.findings[index];
    out << formatted("{}. {} {}", index + 1, style(job.is_advice() ? Ink::kCyan : Ink::kYellow, job.rule),
                     style(Ink::kBold, job.table));
    if (!job.is_advice())
      out << formatted(": {} for {} in {}, {}", describe_dollars(job.dollars(report.pricing)),
                       describe_bytes(job.bytes_billed), counted(job.runs, "run"),
                       describe_slots(job.slot_ms));
    out << '\n';
    for (const auto& [name, text] : details_of(job, report.pricing))
      out << formatted("   {} {}\n", style(Ink::kBlue, formatted("{}:", name)), printable(one_line(text)));
    out << '\n';
  }
  for (size_t index = 0; index < std::min(top, report.disputed.size()); ++index) {
    const RecurringJob& job = report.disputed[index];
    out << printable(formatted("The plans and the SQL of job {} on {} disagree: {}.", job.job_id, job.table,
                               job.diagnosis.disagreement))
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
