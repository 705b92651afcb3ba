#include "frontends/hosts/airflow.h"

#include <algorithm>
#include <sstream>

#include "catalog/calendar.h"
#include "text/format.h"

namespace prunelint::hosts {
namespace {

// Gives the schedule in the words of a scheduled query, or nothing.
std::string timetable_words(const Value& schedule) {
  for (const char* unit : {"minutes", "hours", "days"}) {
    const std::optional<int64_t> count = schedule.callee == "timedelta" && schedule.members.size() == 1
                                             ? parse_integer(schedule[unit].word())
                                             : std::nullopt;
    if (count)
      return unit[0] == 'd' ? formatted("every {} hours", std::min<int64_t>(*count, 366) * 24)
                            : formatted("every {} {}", *count, unit);
  }
  const std::string text(schedule.word());
  if (text == "@hourly") return "every 1 hours";
  if (text == "@daily") return "every day 00:00";
  if (text == "@weekly") return "every sunday 00:00";
  std::string minute;
  std::string hour;
  std::string days;
  std::istringstream cron(text);
  std::getline(cron >> minute >> hour >> std::ws, days);
  if (days != "* * *") return {};
  if (minute.starts_with("*/") && hour == "*") return formatted("every {} minutes", minute.substr(2));
  if (!parse_integer(minute)) return {};
  if (hour == "*" || hour.starts_with("*/"))
    return formatted("every {} hours", hour == "*" ? "1" : hour.substr(2));
  return parse_integer(hour) ? formatted("every day {:0>2}:{:0>2}", hour, minute) : "";
}

}  // namespace

std::shared_ptr<const Schedule> dag_schedule(const PythonModule& module, const SourcePtr& file) {
  if (std::ranges::count(module.calls, "DAG", &Value::callee) != 1) return nullptr;
  const Value& dag = *std::ranges::find(module.calls, "DAG", &Value::callee);
  const Value& when = dag[dag.find("schedule") != nullptr ? "schedule" : "schedule_interval"];
  Schedule schedule{std::string((dag.items.empty() ? dag["dag_id"] : dag.items[0]).word()),
                    timetable_words(when),
                    {file, span_in(dag.source, file->text())}};
  schedule.timetable = parse_timetable(schedule.text);
  if (!schedule.timetable) return nullptr;
  schedule.runs_per_month = schedule.timetable->runs_per_month();
  schedule.period = schedule.timetable->period();
  schedule.is_orchestrated = true;
  return std::make_shared<const Schedule>(std::move(schedule));
}

std::optional<schedules::Query> destination_of(const PythonModule& module, const Value& sql) {
  const auto is_it = [&sql](const Value& other) {
    return !other.quotings.empty() && other.quotings[0].body.data() == sql.quotings[0].body.data();
  };
  for (const Value& call : module.calls) {
    const Value& job = call["configuration"]["query"];
    const Value& table = job["destinationTable"];
    schedules::Query query;
    if (is_it(job["query"]) && table["tableId"].is_text()) {
      query = {.dataset = std::string(table["datasetId"].word()),
               .table_template = std::string(table["tableId"].text.text()),
               .disposition = std::string(job["writeDisposition"].word()),
               .partition_field = std::string(job["timePartitioning"]["field"].word()),
               .destination_at = table.source};
    } else if (is_it(call["sql"]) && call["destination_dataset_table"].is_text()) {
      query = {.table_template = std::string(call["destination_dataset_table"].text.text()),
               .disposition = std::string(call["write_disposition"].word()),
               .partition_field = std::string(call["time_partitioning"]["field"].word()),
               .destination_at = call["destination_dataset_table"].source};
    }
    // A hole may stand for a partition or a shard only at the end of the name.
    const size_t hole = query.table_template.find("{{");
    if (!query.table_template.empty() &&
        (hole == std::string::npos ||
         (hole > 0 && query.table_template.find('.', query.table_template.rfind("}}")) == std::string::npos)))
      return query;
  }
  return std::nullopt;
}

}  // namespace prunelint::hosts
