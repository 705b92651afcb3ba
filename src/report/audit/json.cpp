#include "report/audit/formats.h"
#include "report/json_values.h"

namespace prunelint::audit {
namespace {

Json json_of(const history::Producer& producer) {
  return {{"producer", producer.tool}, {"model", text_or_null(producer.model)}};
}

Json json_of(const RecurringJob& job, const Pricing& pricing) {
  const Diagnosis& found = job.diagnosis;
  Json writers = Json::array();
  for (const history::Producer& writer : job.writers) writers.push_back(json_of(writer));
  Json days = Json::object();
  for (const auto& [day, bytes] : job.daily_bytes) days[format_time(day)] = bytes;
  Json object{
      {"rule", job.rule},
      {"table", valid_utf8(job.table)},
      {"runs", job.runs},
      {"bytes_billed", job.bytes_billed},
      {"usd", job.is_advice() ? Json() : Json(job.dollars(pricing))},
      {"job_id", valid_utf8(job.job_id)},
      {"producer", job.producer.tool},
      {"model", text_or_null(job.producer.model)},
      {"unpruned_runs", job.unpruned_runs},
      {"slot_ms", job.slot_ms},
      {"saving_usd", job.bytes_saved ? Json(pricing.dollars(*job.priced_saving())) : Json()},
      {"table_bytes", value_or_null(job.table_bytes)},
      {"writers", std::move(writers)},
      {"evidence", job.evidence},
      {"verdict", found.verdict ? Json(name_of(*found.verdict)) : Json()},
      {"lint_rule", text_or_null(found.rule)},
      {"cause", text_or_null(found.cause)},
      {"fix", text_or_null(found.fix)},
      {"disagreement", text_or_null(found.disagreement)},
      {"path", found.place ? text_or_null(found.place->file->path()) : Json()},
      {"line", found.place ? Json(found.place->file->position(found.place->span.begin).line) : Json()},
      {"daily_bytes", std::move(days)}};
  if (!job.user.empty()) object["user"] = valid_utf8(job.user);
  return object;
}

Json json_of(const Comparison::Side& side) {
  return {{"runs", side.runs}, {"bytes_per_run", value_or_null(side.per_run())}};
}

Json json_of(const Comparison& each) {
  return {{"table", valid_utf8(each.table)},
          {"producer", each.producer},
          {"writes", each.writes},
          {"before", json_of(each.before)},
          {"after", json_of(each.after)}};
}

}  // namespace

void write_json(std::ostream& out, const Report& report) {
  out << kJsonOpening;
  write_json_list(out, "findings", report.findings,
                  [&report](const RecurringJob& job) { return json_of(job, report.pricing); });
  write_json_list(out, "disagreements", report.disputed, [](const RecurringJob& job) {
    return Json{{"table", valid_utf8(job.table)},
                {"job_id", valid_utf8(job.job_id)},
                {"disagreement", job.diagnosis.disagreement}};
  });
  if (report.split)
    write_json_list(out, "split", report.comparisons, [](const Comparison& each) { return json_of(each); });
  const Json summary{{"jobs", report.jobs},
                     {"skipped", report.skipped},
                     {"not_run", report.not_run},
                     {"reserved", report.reserved},
                     {"broken", report.broken},
                     {"bytes_billed", report.bytes_billed},
                     {"usd", report.dollars()},
                     {"first", report.first ? Json(format_time(*report.first)) : Json()},
                     {"last", report.last ? Json(format_time(*report.last)) : Json()}};
  out << ",\n \"summary\": " << summary.dump() << "}\n";
}

}  // namespace prunelint::audit
