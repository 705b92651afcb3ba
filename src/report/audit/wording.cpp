#include "lint/words.h"
#include "report/audit/formats.h"

namespace prunelint::audit {

std::string describe(const history::Producer& producer) {
  return producer.model.empty() ? std::string(producer.tool)
                                : formatted("{} ({})", producer.tool, producer.model);
}

std::string describe(const std::vector<history::Producer>& producers) {
  std::string text;
  for (const history::Producer& producer : producers) text += (text.empty() ? "" : ", ") + describe(producer);
  return text;
}

std::string describe_slots(int64_t milliseconds) {
  const double minutes = static_cast<double>(milliseconds) / 60'000;
  return minutes < 60 ? formatted("{:.1f} slot minutes", minutes)
                      : formatted("{:.1f} slot hours", minutes / 60);
}

std::string describe(const Comparison::Side& side) {
  return side.runs == 0
             ? "no runs"
             : formatted("{} a run over {}", describe_bytes(*side.per_run()), counted(side.runs, "run"));
}

std::string describe_change(const Comparison& comparison) {
  if (comparison.before.per_run().value_or(0) == 0 || comparison.after.runs == 0) return {};
  const double ratio =
      static_cast<double>(*comparison.after.per_run()) / static_cast<double>(*comparison.before.per_run());
  return formatted("{:+.1f}%", (ratio - 1) * 100);
}

std::vector<std::pair<std::string_view, std::string>> details_of(const RecurringJob& job,
                                                                 const Pricing& pricing) {
  const Diagnosis& found = job.diagnosis;
  std::string saving = job.is_advice() ? "" : "not known without the table's size and the statement's window";
  if (job.bytes_saved == 0) saving = "none is sure";
  if (job.bytes_saved > 0)
    saving = formatted("at least {} of that", describe_dollars(pricing.dollars(*job.priced_saving())));
  std::vector<std::pair<std::string_view, std::string>> details = {
      {"evidence", job.evidence},
      {"producer", describe(job.producer)},
      {"reservation", job.bytes_on_demand < job.bytes_billed || job.reserved_slot_ms > 0
                          ? formatted("{} ran on reserved slots, at ${} an hour",
                                      describe_slots(job.reserved_slot_ms), pricing.price_per_slot_hour)
                          : ""},
      {"costliest job", job.job_id},
      {"user", job.user},
      {"written by", describe(job.writers)},
      {"file", found.place ? place_of(*found.place) : ""},
      {"cause", found.rule.empty() ? found.cause : formatted("{}: {}", found.rule, found.cause)},
      {"note", found.verdict || job.is_advice()
                   ? found.disagreement
                   : "its SQL is not in the export, cannot be read, or does not name the table"},
      {"fix",
       found.fix +
           (found.fix.find("{literal_") != std::string::npos ? "; --show-literals shows the values" : "")},
      {"saving", saving}};
  std::erase_if(details, [](const auto& detail) { return detail.second.empty(); });
  return details;
}

std::vector<std::string> summary_of(const Report& report, size_t top) {
  const auto day = [](Micros time) { return format_time(floor_to(time, TimeUnit::kDay)); };
  const std::string window =
      report.first ? formatted(" from {} to {}", day(*report.first), day(*report.last)) : "";
  std::vector<std::string> lines = {
      formatted("Read {}{}, which billed {} ({} at ${} per TiB{}): {}.", counted(report.jobs, "job"), window,
                describe_bytes(report.bytes_billed), describe_dollars(report.dollars()),
                report.pricing.price_per_tib, report.reserved > 0 ? ", or by slot time" : "",
                counted(report.findings.size(), "finding")),
      formatted("{} skipped for a missing or cut plan; {}.", report.skipped,
                counted(report.broken, "broken record"))};
  if (report.reserved > 0)
    lines.push_back(formatted("{} ran on reserved slots, and count by their slot time, at ${} an hour.",
                              counted(report.reserved, "job"), report.pricing.price_per_slot_hour));
  if (report.jobs == 0) {
    lines.emplace_back("No job counts: the export holds none. Check its region and its days.");
  } else if (report.not_run + report.scripts + report.skipped >= report.jobs) {
    lines.push_back(formatted(
        "No job counts: {} failed, came from the cache or had not ended, {} only ran other jobs as scripts, "
        "and {} had no plan or no bill. `prunelint export-sql jobs` exports what is needed.",
        report.not_run, report.scripts, report.skipped));
  }
  if (std::max({report.findings.size(), report.comparisons.size(), report.disputed.size()}) > top)
    lines.push_back(formatted("The list stops at {}; raise --top for more.", top));
  return lines;
}

}  // namespace prunelint::audit
