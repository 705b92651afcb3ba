
#include "report/audit/formats.h"
#include "text/unicode.h"

namespace prunelint::audit {
namespace {

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it. It may also
// split at semicolons, whatever the quotes.
std::string cell(std::string_view text) {
  const std::string plain = printable(text);
  std::string quoted = "\"";
  bool may_start_a_cell = true;
  for (const char c : plain) {
    if (may_start_a_cell && std::string_view("=+-@").find(c) != std::string_view::npos) quoted += '\'';
    may_start_a_cell = c == ';' || (may_start_a_cell && (c == ' ' || c == '"'));
    quoted.append(c == '"' ? 2 : 1, c);
  }
  return quoted + '"';
}

std::string number(const std::optional<int64_t>& value) { return value ? std::to_string(*value) : ""; }

std::string dollars(const std::optional<int64_t>& bytes, const Pricing& pricing) {
  return bytes ? formatted("{:.4f}", pricing.dollars(*bytes)) : "";
}

}  // namespace

void write_csv(std::ostream& out, const Report& report) {
  if (report.split) {
    out << "table,producer,writes,runs_before,bytes_per_run_before,runs_after,bytes_per_run_after\r\n";
    for (const auto& [table, producer, writes, before, after] : report.comparisons)
      out << formatted("{},{},{},{},{},{},{}\r\n", cell(table), producer, writes, before.runs,
                       number(before.per_run()), after.runs, number(after.per_run()));
    return;
  }
  out << "rule,table,runs,bytes_billed,usd,job_id,producer,model,slot_ms,saving_usd,writers,file,cause,fix,"
         "disagreement,user\r\n";
  for (const RecurringJob& job : report.findings) {
    const Diagnosis& found = job.diagnosis;
    out << formatted("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\r\n", job.rule, cell(job.table),
                     job.runs, job.bytes_billed,
                     job.is_advice() ? "" : formatted("{:.4f}", job.dollars(report.pricing)),
                     cell(job.job_id), job.producer.tool, cell(job.producer.model), job.slot_ms,
                     dollars(job.priced_saving(), report.pricing), cell(describe(job.writers)),
                     cell(found.place ? place_of(*found.place) : ""), cell(found.cause), cell(found.fix),
                     cell(found.disagreement), cell(job.user));
  }
}

}  // namespace prunelint::audit
