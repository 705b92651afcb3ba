#include "frontends/hosts/python.h"

#include <algorithm>
#include <array>

#include "catalog/calendar.h"
#include "catalog/ddl.h"
#include "frontends/hosts/airflow.h"
#include "frontends/hosts/units.h"
#include "syntax/dialect.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint::hosts {
namespace {

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [text](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

// This spares nearly all files a parse.
bool may_hold_sql(std::string_view text) {
  return has_any(text, {"igquery", "igQuery", "IGQUERY"}) ||
         (has_any(text, {"`"}) &&
          has_any(text, {"MERGE ", "DELETE FROM", "INSERT INTO", "UPDATE `", "CREATE OR REPLACE"}));
}

bool is_test(const std::string& path) {
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  return name.starts_with("test_") || name.ends_with("_test.py") || name.ends_with("_tests.py") ||
         name == "conftest.py";
}

bool starts_like_sql(std::string_view text) {
  constexpr size_t kShortest = 12;
  const std::string word = text.size() < kShortest ? "" : lower_case(first_token(text));
  return std::ranges::count(std::array{"merge", "update", "delete", "insert", "truncate", "create", "declare",
                                       "begin", "drop", "select", "with"},
                            word) > 0;
}

enum class Receiver : uint8_t { kNobody, kUnclear, kOther, kBigQuery };

bool only_shows(const std::string& callee) {
  return callee == "print" || has_any(callee, {"log.", "logger.", "logging.", "echo", "error", "exception",
                                               "assert", "add_argument", "option"});
}

// A client's own method and Airflow's operators send a text as they get it. Any other function may change it.
bool is_sent_as_it_is(const PythonModule::Text& text) {
  const auto sends_or_shows = [](const std::string& written) {
    const std::string callee = lower_case(written);
    return callee.ends_with(".query") || callee.ends_with("query_and_wait") || only_shows(callee) ||
           (has_any(callee, {"bigquery"}) && callee.ends_with("operator"));
  };
  return !text.is_changed && !text.callees.empty() && std::ranges::all_of(text.callees, sends_or_shows);
}

Receiver receiver_of(const PythonModule::Text& text) {
  Receiver best = text.callees.empty() ? Receiver::kUnclear : Receiver::kNobody;
  for (const std::string& written : text.callees) {
    const std::string callee = lower_case(written);
    if (has_any(callee, {"postgres", "mysql", "mssql", "snowflake", "spark", "duckdb", "sqlite", "redshift",
                         "clickhouse", "spanner", "cloudsql"}))
      return Receiver::kOther;
    const bool is_ours = callee.ends_with(".query") || callee.ends_with("query_and_wait") ||
                         has_any(callee, {"bigquery", "bq"});
    const Receiver own =
        is_ours ? Receiver::kBigQuery
                : (callee.ends_with(".execute") || callee.ends_with(".executemany") ? Receiver::kOther
                                                                                    : Receiver::kUnclear);
    if (!only_shows(callee)) best = std::max(best, own);
  }
  return best;
}

struct Outline {
  bool is_whole = true;
  bool writes = false;
  bool removes = false;
};

Outline outline_of(std::string_view script) {
  Outline outline;
  ScriptParser parser(script);
  while (const ast::Statement* statement = parser.next()) {
    const std::string verb = lower_case(statement->keyword);
    outline.is_whole = outline.is_whole && !std::holds_alternative<ast::Unparsed>(statement->body);
    outline.removes = outline.removes || has_any(verb, {"delete", "truncate", "drop", "create"});
    outline.writes = outline.writes || outline.removes || has_any(verb, {"merge", "update", "insert"});
  }
  return outline;
}

// A `Table` that is given a `TimePartitioning`, or an operator that makes one.
void add_layouts(const PythonModule& module, const SourcePtr& file, FileUnits& read) {
  for (const Value& call : module.calls) {
    const Value& partitions = call["time_partitioning"];
    std::string name(call.callee == "Table" && !call.items.empty() ? call.items[0].word() : "");
    if (!call["dataset_id"].word().empty() && !call["table_id"].word().empty())
      name = std::string(call["dataset_id"].word()).append(".").append(call["table_id"].word());
    if (name.empty() || partitions["field"].word().empty()) continue;
    const Value& type = partitions[partitions.find("type") != nullptr ? "type" : "type_"];
    const std::optional<TimeUnit> grain =
        type.source.empty()
            ? TimeUnit::kDay
            : grain_named(type.is_text() ? type.word() : type.source.substr(type.source.rfind('.') + 1));
    Table table{name};
    if (!grain) continue;
    table.partitioning = {.kind = Partitioning::Kind::kTimeColumn,
                          .column = std::string(partitions["field"].word()),
                          .grain = *grain,
                          .declared = {file, span_in(partitions.source, file->text())},
                          .tentative = true};
    read.declared.push_back(std::make_shared<const Table>(std::move(table)));
  }
}

FileUnits units_in(const SourcePtr& file, const TemplateValues& values) {
  const PythonModule module = follow_python(file->text(), starts_like_sql);
  const auto imports = [&module](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(module.imports,
                               [names](const std::string& line) { return has_any(line, names); });
  };
  const bool knows_bigquery = imports({"bigquery", "gbq"});
  const bool knows_others =
      imports({"psycopg", "postgres", "mysql", "sqlite", "snowflake", "duckdb", "odbc", "mssql", "oracle",
               "spark", "clickhouse", "sqlalchemy", "spanner", "redshift", "django"});
  const std::shared_ptr<const Schedule> schedule = dag_schedule(module, file);
  FileUnits read;
  bool removes = false;
  for (const PythonModule::Text& text : module.texts) {
    const Receiver receiver = receiver_of(text);
    const bool looks_like_ours = has_own_syntax(text.value.text.text());
    const bool is_sent = receiver == Receiver::kBigQuery && (knows_bigquery || looks_like_ours);
    if (!is_sent &&
        (receiver != Receiver::kUnclear || ((!knows_bigquery || knows_others) && !looks_like_ours)))
      continue;
    Variants units = units_of(file, text.value, values);
    const Outline outline = outline_of(units[0].script);
    std::optional<schedules::Query> destination = destination_of(module, text.value);
    if ((!outline.writes && !destination) ||
        (!outline.is_whole && (!is_sent || has_foreign_syntax(units[0].script))))
      continue;
    removes = removes || outline.removes;
    for (Unit& unit : units) {
      unit.schedule = schedule;
      if (schedule) unit.regions.run_dates = run_dates_in(unit.script);
      unit.may_edit = !text.is_shared;
      unit.regions.has_own_parameters = has_any(file->text(), {"QueryParameter", "queryParameters"});
      unit.delivery.may_be_changed = !is_sent_as_it_is(text);
      if (has_any(file->text(), {"num_dml_affected_rows", "dml_stats", "numDmlAffectedRows", "dry_run"}))
        unit.delivery.caller = Delivery::Caller::kNeedsOneStatement;
      // Only a client's own method is sure to get a whole statement. A helper may add to it.
      if (text.is_shared || knows_others ||
          std::ranges::none_of(text.callees,
                               [](const std::string& callee) { return callee.ends_with("client.query"); }) ||
          has_any(unit.script, {"{", "%", "$"}))
        unit.regions.syntax_trust = SyntaxTrust::kNone;
      if (destination) destination->schedule = schedule;
      schedules::add_writes(destination.value_or(schedules::Query()), unit, read.declared);
    }
    read.scripts.push_back(std::move(units));
  }
  // Code around an append may clear its rows first, or call it once for each day.
  for (Variants& units : read.scripts) {
    for (Unit& unit : units)
      unit.regions.appends_are_guarded = unit.regions.appends_are_guarded || removes || !schedule;
  }
  add_layouts(module, file, read);
  return read;
}

}  // namespace

FileUnits read_python(const SourcePtr& file, const Surroundings& around) {
  if (!may_hold_sql(file->text()) || is_test(file->path())) return {};
  return read_or_note(file, [&] { return units_in(file, around.values); });
}

}  // namespace prunelint::hosts
