#include "frontends/hosts/python.h"

#include <algorithm>
#include <array>

#include "frontends/hosts/airflow.h"
#include "frontends/hosts/python_tables.h"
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
  return has_any(text, {"igquery", "igQuery", "IGQUERY", "_gbq", "google_cloud_default"}) ||
         (has_any(text, {"`"}) && has_any(lower_case(excerpt(text, text.size())),
                                          {"merge `", "merge into", "delete from", "delete `", "insert into",
                                           "insert `", "update `", "create or replace"}));
}

bool is_test(const std::string& path) {
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  return name.starts_with("test_") || name.ends_with("_test.py") || name.ends_with("_tests.py") ||
         name == "conftest.py";
}

bool may_be_a_script(std::string_view text) {
  constexpr size_t kShortest = 12;
  const std::string word = text.size() < kShortest ? "" : lower_case(first_token(text));
  constexpr auto kVerbs =
      std::to_array<std::string_view>({"merge", "update", "delete", "insert", "truncate", "create", "declare",
                                       "begin", "drop", "select", "with", "call", "execute"});
  return std::ranges::count(kVerbs, word) > 0 || (!word.empty() && looks_like_dml(text));
}

enum class Receiver : uint8_t { kNobody, kUnclear, kAnyCursor, kOther, kBigQuery };

bool only_shows(const std::string& callee) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"print", "pprint", "echo", "secho", "log", "debug", "info", "warn",
                                       "warning", "critical", "add_argument", "add_option", "option"});
  const std::string_view name = std::string_view(callee).substr(callee.rfind('.') + 1);
  return std::ranges::count(kNames, name) > 0 || name.ends_with("error") || name.ends_with("exception") ||
         name.starts_with("assert");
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
    const bool is_cursor = callee.ends_with(".execute") || callee.ends_with(".executemany");
    const Receiver own =
        is_ours ? Receiver::kBigQuery : (is_cursor ? Receiver::kAnyCursor : Receiver::kUnclear);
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
    outline.writes =
        outline.writes || outline.removes || has_any(verb, {"merge", "update", "insert", "call", "execute"});
  }
  return outline;
}

// What a module's imports say of whose SQL it holds.
struct Imports {
  bool bigquery = false;
  bool others = false;
};

Imports imports_of(const PythonModule& module) {
  const auto imports = [&module](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(module.imports,
                               [names](const std::string& line) { return has_any(line, names); });
  };
  return {imports({"bigquery", "gbq", "bigframes"}),
          imports({"psycopg", "postgres", "mysql", "sqlite", "snowflake", "duckdb", "odbc", "mssql", "oracle",
                   "spark", "clickhouse", "sqlalchemy", "spanner", "redshift", "django"})};
}

bool is_for_bigquery(const PythonModule::Text& text, const Imports& imports) {
  const Receiver receiver = receiver_of(text);
  if (receiver == Receiver::kNobody || receiver == Receiver::kOther) return false;
  const Dialect dialect = dialect_of(text.value.text.text());
  if (receiver == Receiver::kBigQuery) return imports.bigquery || is_own(dialect);
  if (receiver == Receiver::kAnyCursor)
    return dialect == Dialect::kBigQuery && imports.bigquery && !imports.others;
  return is_own(dialect) || (imports.bigquery && !imports.others && !is_foreign(dialect));
}

// A piece that is sent only as a part of another text is judged there.
std::vector<const PythonModule::Text*> scripts_in(const PythonModule& module, const Imports& imports) {
  std::vector<const PythonModule::Text*> ours;
  for (const PythonModule::Text& text : module.texts) {
    if (is_for_bigquery(text, imports)) ours.push_back(&text);
  }
  std::vector<const PythonModule::Text*> scripts;
  std::ranges::copy_if(ours, std::back_inserter(scripts), [&ours](const PythonModule::Text* text) {
    const std::string_view piece = text->value.text.text();
    const auto holds_it = [piece](const PythonModule::Text* other) {
      return other->value.text.text().size() > piece.size() &&
             other->value.text.text().find(piece) != std::string_view::npos;
    };
    return !text->is_piece || receiver_of(*text) == Receiver::kBigQuery ||
           std::ranges::none_of(ours, holds_it);
  });
  return scripts;
}

// Only a client's own method is sure to get a whole statement. A helper may add to it.
bool is_sent_whole(const PythonModule::Text& text, const Imports& imports, std::string_view script) {
  const auto is_clients = [](const std::string& callee) {
    return lower_case(callee).ends_with("client.query");
  };
  return !text.is_shared && !imports.others && std::ranges::any_of(text.callees, is_clients) &&
         !has_any(script, {"{", "%", "$"}) && !is_foreign(dialect_of(script));
}

FileUnits units_in(const SourcePtr& file, const TemplateValues& values) {
  const PythonModule module = follow_python(file->text(), may_be_a_script);
  Imports imports = imports_of(module);
  // Airflow's operators for any database are told by their connection.
  imports.bigquery = imports.bigquery || has_any(file->text(), {"google_cloud_default", "bigquery_default"});
  const std::shared_ptr<const Schedule> schedule = dag_schedule(module, file);
  const bool passes_parameters = has_any(file->text(), {"QueryParameter", "queryParameters"});
  const bool counts_rows =
      has_any(file->text(), {"num_dml_affected_rows", "dml_stats", "numDmlAffectedRows", "dry_run"});
  FileUnits read;
  bool removes = false;
  for (const PythonModule::Text* text : scripts_in(module, imports)) {
    Variants units = units_of(file, text->value, values);
    const std::string_view script = units[0].script;
    const Outline outline = outline_of(script);
    std::optional<schedules::Query> destination = destination_of(module, text->value);
    const bool is_meant_to_write = outline.writes || destination;
    const bool is_counted =
        outline.is_whole
            ? is_meant_to_write
            : (is_meant_to_write && receiver_of(*text) == Receiver::kBigQuery) || looks_like_dml(script);
    if (!is_counted) continue;
    removes = removes || outline.removes;
    for (Unit& unit : units) {
      unit.schedule = schedule;
      if (schedule) unit.regions.run_dates = run_dates_in(unit.script);
      unit.may_edit = !text->is_shared;
      unit.regions.has_own_parameters = passes_parameters;
      unit.delivery.may_be_changed = !is_sent_as_it_is(*text);
      if (counts_rows) unit.delivery.caller = Delivery::Caller::kNeedsOneStatement;
      if (!is_sent_whole(*text, imports, unit.script)) unit.regions.syntax_trust = SyntaxTrust::kNone;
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
  std::ranges::move(tables_made_in(module, file), std::back_inserter(read.declared));
  return read;
}

}  // namespace

FileUnits read_python(const SourcePtr& file, const Surroundings& around) {
  if (!may_hold_sql(file->text()) || is_test(file->path())) return {};
  return read_or_note(file, [&] { return units_in(file, around.values); });
}

}  // namespace prunelint::hosts
