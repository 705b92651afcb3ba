// One page that loads nothing and runs no script.
#include <algorithm>
#include <map>

#include "lint/words.h"
#include "report/audit/formats.h"

namespace prunelint::audit {
namespace {

constexpr std::string_view kHead = R"html(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>prunelint audit</title>
<style>
:root { color-scheme: light dark; --line: #8884; --faint: #777; --bar: #2f7ed8; --rest: #2f7ed855 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem } h3 { margin: 2rem 0 .5rem; overflow-wrap: anywhere } p { margin: .25rem 0 }
table { border-collapse: collapse; width: 100% }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--line); text-align: left; overflow-wrap: anywhere }
.total { font-size: 1.5rem; line-height: 1.3; margin: 1rem 0 }
.models { list-style: none; padding: 0 } .models > li { margin: 1.25rem 0 } .models ul { margin: .25rem 0; padding-left: 1.1rem }
.model { display: flex; justify-content: space-between; gap: 1rem } .models li { overflow-wrap: anywhere }
.bar { height: .7rem; min-width: 2px; background: var(--rest); border-radius: 2px; overflow: hidden }
.bar div { height: 100%; background: var(--bar) } .models small { color: var(--faint) }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .2rem 1rem }
dt, figcaption, h3 small { color: var(--faint); font-weight: normal } dd { margin: 0; overflow-wrap: anywhere }
figure { margin: 0 } figcaption { display: flex; justify-content: space-between; gap: 1rem; font-size: 13px }
svg { display: block; width: 100%; height: 70px; fill: var(--bar); border-bottom: 1px solid var(--line) }
</style></head><body>
<h1>Recurring waste in BigQuery jobs</h1>
)html";

// The findings of one model, or of one table where no job names a model.
struct ModelBill {
  std::string name;
  double dollars = 0;
  double saving = 0;
  std::vector<size_t> findings;
};

std::vector<ModelBill> bills_by_model(const Report& report) {
  std::vector<ModelBill> bills;
  std::map<std::string_view, size_t> places;
  for (size_t index = 0; index < report.findings.size(); ++index) {
    const RecurringJob& job = report.findings[index];
    const std::string& name = job.producer.model.empty() || job.is_advice() ? job.table : job.producer.model;
    const auto [place, is_new] = places.try_emplace(name, bills.size());
    if (is_new) bills.push_back({name});
    ModelBill& bill = bills[place->second];
    bill.dollars += job.dollars(report.pricing);
    bill.saving += report.pricing.dollars(job.priced_saving().value_or(0));
    bill.findings.push_back(index);
  }
  std::ranges::stable_sort(bills, std::greater(), &ModelBill::dollars);
  return bills;
}

void write_total(std::ostream& out, const std::vector<ModelBill>& bills) {
  double dollars = 0;
  double saving = 0;
  for (const ModelBill& bill : bills) {
    dollars += bill.dollars;
    saving += bill.saving;
  }
  if (dollars <= 0) return;
  out << R"(<p class="total">)"
      << (saving > 0
              ? formatted(
                    "<b>At least {} can be saved</b>, of the {} that wasteful jobs billed in this period.",
                    describe_dollars(saving), describe_dollars(dollars))
              : formatted("<b>Up to {} can be saved</b>: that is what wasteful jobs billed in this period.",
                          describe_dollars(dollars)))
      << "</p>\n";
}

void write_models(std::ostream& out, const std::vector<ModelBill>& bills, const Report& report,
                  size_t count) {
  out << R"(<h2>By model</h2><p><small>The dark part of a bar is the saving that is sure.</small></p><ol class="models">)"
      << '\n';
  for (const ModelBill& bill : bills) {
    if (bill.findings[0] >= count) continue;
    out << formatted(R"(<li><div class="model"><b>{}</b><b class="number">{}</b></div>)",
                     markup_text(bill.name), bill.dollars > 0 ? describe_dollars(bill.dollars) : "");
    if (bill.dollars > 0)
      out << formatted(R"(<div class="bar" style="width:{:.1f}%"><div style="width:{:.1f}%"></div></div>)",
                       100 * bill.dollars / bills[0].dollars, 100 * bill.saving / bill.dollars);
    out << "<ul>";
    for (const size_t index : bill.findings) {
      const RecurringJob& job = report.findings[index];
      if (index >= count) break;
      out << formatted(R"(<li><a href="#finding-{}">{}</a> {} <small>{}</small>)", index + 1, job.rule,
                       markup_text(job.table),
                       job.is_advice() ? ""
                                       : formatted("{} in {}, {}", describe_bytes(job.bytes_billed),
                                                   counted(job.runs, "run"), describe_slots(job.slot_ms)));
    }
    out << "</ul>\n";
  }
  out << "</ol>\n";
}

// Every chart spans the whole history, so that it is visible when a job has stopped.
void write_chart(std::ostream& out, const RecurringJob& job, const Report& report) {
  if (job.daily_bytes.empty()) return;
  const Micros first = floor_to(*report.first, TimeUnit::kDay);
  const Micros last = floor_to(*report.last, TimeUnit::kDay);
  int64_t most = 1;
  for (const auto& [day, bytes] : job.daily_bytes) most = std::max(most, bytes);
  out << formatted(
      R"(<figure><svg viewBox="0 0 {} 100" preserveAspectRatio="none" role="img" aria-label="Bytes billed on each day">)",
      ((last - first) / kDay) + 1);
  for (const auto& [day, bytes] : job.daily_bytes) {
    const double height = std::max(100 * static_cast<double>(bytes) / static_cast<double>(most), 1.0);
    out << formatted(R"(<rect x="{}.1" y="{:.1f}" width="0.8" height="{:.1f}"><title>{}: {}</title></rect>)",
                     (day - first) / kDay, 100 - height, height, format_time(day), describe_bytes(bytes));
  }
  out << formatted(
      "</svg><figcaption><span>{}</span><span>billed each day, up to "
      "{}</span><span>{}</span></figcaption></figure>\n",
      format_time(first), describe_bytes(most), format_time(last));
}

void write_comparisons(std::ostream& out, const Report& report, size_t top) {
  out << formatted(
      R"(<h2>Before {}, and from then on</h2><table><tr><th>Table<th>Producer<th>Before<th>After<th class="number">Change</tr>)",
      format_time(*report.split));
  for (size_t index = 0; index < std::min(top, report.comparisons.size()); ++index) {
    const Comparison& each = report.comparisons[index];
    out << formatted(R"(<tr><td>{}<td>{} by {}<td>{}<td>{}<td class="number">{}</tr>)",
                     markup_text(each.table), each.writes ? "written" : "read", each.producer,
                     describe(each.before), describe(each.after), describe_change(each))
        << '\n';
  }
  out << "</table>\n";
}

}  // namespace

void write_html(std::ostream& out, const Report& report, size_t top) {
  out << kHead;
  const std::vector<ModelBill> bills = bills_by_model(report);
  write_total(out, bills);
  for (const std::string& line : summary_of(report, top)) out << "<p>" << line << "</p>\n";
  const size_t count = std::min(top, report.findings.size());
  if (count > 0) write_models(out, bills, report, count);
  if (report.split) write_comparisons(out, report, top);
  if (count > 0) out << "<h2>Findings</h2>\n";
  for (size_t index = 0; index < count; ++index) {
    const RecurringJob& job = report.findings[index];
    out << formatted(R"(<h3 id="finding-{0}">{0}. {1} <small>{2}</small></h3>)", index + 1,
                     markup_text(job.table), job.rule);
    write_chart(out, job, report);
    out << "<dl>";
    for (const auto& [name, text] : details_of(job, report.pricing))
      out << formatted("<dt>{}<dd>{}", name, markup_text(one_line(text)));
    out << "</dl>\n";
  }
  if (!report.disputed.empty()) out << "<h2>Where the plans and the SQL disagree</h2>\n";
  for (size_t index = 0; index < std::min(top, report.disputed.size()); ++index) {
    const RecurringJob& job = report.disputed[index];
    out << "<p>"
        << markup_text(formatted("{}, job {}: {}.", job.table, job.job_id, job.diagnosis.disagreement))
        << "</p>\n";
  }
  out << "</body></html>\n";
}

}  // namespace prunelint::audit
