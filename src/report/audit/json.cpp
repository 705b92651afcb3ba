#include "report/audit/formats.h"
#include "report/json_values.h"

namespace prunelint::audit {
namespace {

Json json_of(const history::Producer& producer) {
  return {{"producer", producer.tool}, {"model", text_or_null(producer.model)}};
}

Json json_of(const Habit& habit, const Tariff& tariff) {
  const Diagnosis& found = habit.diagnosis;
  Json writers = Json::array();
  for (const history::Producer& writer : habit.writers) writers.push_back(json_of(writer));
  Json days = Json::object();
  for (const auto& [day, bytes] : habit.daily_bytes) days[format_time(day)] = bytes;
  Json object{
      {"rule", habit.rule},
      {"table", valid_utf8(habit.table)},
      {"runs", habit.runs},
      {"bytes_billed", habit.bytes_billed},
      {"usd", habit.is_advice() ? Json() : Json(tariff.dollars(habit.bytes_billed))},
      {"job_id", valid_utf8(habit.job_id)},
      {"producer", habit.producer.tool},
      {"model", text_or_null(habit.producer.model)},
      {"unpruned_runs", habit.unpruned_runs},
      {"slot_ms", habit.slot_ms},
      {"saving_usd", habit.bytes_saved ? Json(tariff.dollars(*habit.bytes_saved)) : Json()},
      {"table_bytes", value_or_null(habit.table_bytes)},
      {"writers", std::move(writers)},
      {"evidence", habit.evidence},
      {"verdict", found.verdict ? Json(name_of(*found.verdict)) : Json()},
      {"lint_rule", text_or_null(found.rule)},
      {"cause", text_or_null(found.cause)},
      {"fix", text_or_null(found.fix)},
      {"disagreement", text_or_null(found.disagreement)},
      {"path", found.place ? text_or_null(found.place->file->path()) : Json()},
      {"line", found.place ? Json(found.place->file->position(found.place->span.begin).line) : Json()},
      {"daily_bytes", std::move(days)}};
  if (!habit.user.empty()) object["user"] = valid_utf8(habit.user);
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
                  [&report](const Habit& habit) { return json_of(habit, report.tariff); });
  write_json_list(out, "disagreements", report.disputed, [](const Habit& habit) {
    return Json{{"table", valid_utf8(habit.table)},
                {"job_id", valid_utf8(habit.job_id)},
                {"disagreement", habit.diagnosis.disagreement}};
  });
  if (report.split)
    write_json_list(out, "split", report.comparisons, [](const Comparison& each) { return json_of(each); });
  const Json summary{{"jobs", report.jobs},
                     {"skipped", report.skipped},
                     {"broken", report.broken},
                     {"bytes_billed", report.bytes_billed},
                     {"usd", report.tariff.dollars(report.bytes_billed)},
                     {"first", report.first ? Json(format_time(*report.first)) : Json()},
                     {"last", report.last ? Json(format_time(*report.last)) : Json()}};
  out << ",\n \"summary\": " << summary.dump() << "}\n";
}

}  // namespace prunelint::audit
