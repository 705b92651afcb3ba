#include "frontends/hosts/airflow.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include "catalog/calendar.h"
#include "syntax/holes.h"
#include "text/ascii.h"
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

// Airflow's template variables for the times of a run. Most have a twin that ends in `_nodash`.
constexpr auto kRunDates = std::to_array<std::string_view>(
    {"ds", "ts", "logical_date", "execution_date", "data_interval_start", "data_interval_end", "next_ds",
     "prev_ds", "yesterday_ds", "tomorrow_ds", "next_execution_date", "prev_execution_date"});

// As in `ds_nodash`, `logical_date | ds`, `data_interval_end.date()` and `macros.ds_add(ds, -7)`.
bool is_run_date(std::string_view expression) {
  constexpr std::string_view kMoved = "macros.ds_add(";
  if (expression.starts_with(kMoved)) expression = trim(expression.substr(kMoved.size()));
  const std::string_view name(expression.begin(), std::ranges::find_if_not(expression, is_word_char));
  return std::ranges::count(kRunDates, name.substr(0, name.find("_nodash"))) > 0;
}

}  // namespace

std::vector<std::string> run_dates_in(std::string_view sql) {
  std::vector<std::string> holes;
  for (size_t at = sql.find("{{"); at != std::string_view::npos; at = sql.find("{{", at + 2)) {
    const std::string_view hole = sql.substr(at, hole_length(sql.substr(at), true));
    if (!hole.empty() && is_run_date(hole_content(hole)) && std::ranges::count(holes, hole) == 0)
      holes.emplace_back(hole);
  }
  return holes;
}

std::shared_ptr<const Schedule> dag_schedule(const PythonModule& module, const SourcePtr& file) {
  const auto is_dag = [](const Value& call) { return same_name(call.callee, "DAG"); };
  if (std::ranges::count_if(module.calls, is_dag) != 1) return nullptr;
  const Value& dag = *std::ranges::find_if(module.calls, is_dag);
  const Value& when = dag[dag.find("schedule") != nullptr ? "schedule" : "schedule_interval"];
  Schedule schedule{std::string((dag.items.empty() ? dag["dag_id"] : dag.items[0]).word()),
                    timetable_words(when),
                    {file, span_in(dag.source, file->text())}};
  if (schedule.name.empty()) schedule.name = std::filesystem::path(file->path()).stem().string();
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
