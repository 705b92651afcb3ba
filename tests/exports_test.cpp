// Each query of `export-sql`, read back from the rows that `bq` would print for its select list.
#include <doctest/doctest.h>
#include <map>
#include <nlohmann/json.hpp>

#include "support/sandbox.h"
#include "syntax/parser.h"

namespace prunelint::testing {
namespace {

using Values = std::map<std::string, nlohmann::json>;

// `bq` prints each scalar as a string. TO_JSON_STRING gives text even for NULL.
nlohmann::ordered_json printed_row(const std::string& arguments, const Values& values) {
  const std::string sql = run("export-sql " + arguments).out;
  ScriptParser parser(sql);
  nlohmann::ordered_json row;
  for (const ast::SelectItem& item : std::get<ast::Reading>(parser.next()->body).query->select->items) {
    const std::string name(item.alias.empty() ? item.value->text : item.alias);
    INFO(name);
    REQUIRE(values.contains(name));
    const nlohmann::json& value = values.at(name);
    const bool is_encoded = item.value->text == "TO_JSON_STRING";
    REQUIRE((is_encoded || !value.is_structured()));
    row[name] = is_encoded || (!value.is_string() && !value.is_null()) ? nlohmann::json(value.dump()) : value;
  }
  return row;
}

void save_rows(const std::string& stem, const std::vector<nlohmann::ordered_json>& rows) {
  write_file(stem + ".json", nlohmann::ordered_json(rows).dump());
  std::string csv;
  for (const auto& column : rows[0].items()) csv += column.key() + ",";
  for (const nlohmann::ordered_json& row : rows) {
    csv.back() = '\n';
    for (const nlohmann::ordered_json& value : row) {
      csv += '"';
      for (const char c : value.is_null() ? "" : value.get<std::string>()) csv.append(c == '"' ? 2 : 1, c);
      csv += "\",";
    }
  }
  csv.back() = '\n';
  write_file(stem + ".csv", csv);
}

void save_jobs(const Values& changes = {}) {
  Values job = nlohmann::json::parse(
      R"json({"project_id": "p", "parent_job_id": null, "user_email": "loader@example.com",
  "creation_time": "2026-03-01 02:00:00", "job_type": "QUERY", "statement_type": "DELETE", "state": "DONE",
  "cache_hit": false, "total_bytes_billed": 1099511627776, "total_slot_ms": 60000, "reservation_id": null,
  "query": "DELETE d.t\nWHERE id = 1", "normalized_literals": "abc", "error_result": null, "labels": [],
  "destination_table": {"project_id": "p", "dataset_id": "d", "table_id": "t"}, "referenced_tables": [],
  "job_stages": [{"records_read": 9, "steps": [{"kind": "READ", "substeps": ["$1:id", "FROM d.t"]}]}]})json");
  for (const auto& [name, value] : changes) job[name] = value;
  std::vector<nlohmann::ordered_json> rows;
  for (const char* id : {"a", "b", "c"}) {
    job["job_id"] = id;
    rows.push_back(printed_row("jobs", job));
  }
  save_rows("jobs", rows);
}

Values table_row(const std::string& ddl) {
  return {{"table_catalog", "p"},
          {"table_schema", "d"},
          {"table_name", "t"},
          {"table_type", "BASE TABLE"},
          {"ddl", ddl},
          {"total_rows", 1000},
          {"total_partitions", 10},
          {"total_logical_bytes", 5'000'000'000},
          {"partition_id", "20260301"},
          {"storage_last_modified_time", "2026-03-01 02:00:00"},
          {"last_modified_time", "2026-03-01 02:00:00"}};
}

TEST_CASE("exported jobs are read back") {
  const Sandbox sandbox;
  const auto both_say = [](const std::string& words) {
    return contains(run("audit jobs.json").out, words) && contains(run("audit jobs.csv").out, words);
  };
  save_jobs();
  CHECK(both_say("dml-rewrite p.d.t: $18.75 for 3.3 TB in 3 runs"));
  save_jobs({{"reservation_id", "admin:US.etl"}});
  CHECK(both_say("3 jobs ran on reserved slots"));
  CHECK_FALSE(contains(run("audit jobs.json").out, "$18.75"));
  save_jobs({{"error_result", {{"reason", "invalidQuery"}}}});
  CHECK(both_say("No job counts: 3 failed"));
  save_jobs({{"job_stages", nlohmann::json::array()}});
  CHECK(both_say("3 had no plan"));
}

TEST_CASE("exported tables and partitions are read back") {
  const Sandbox sandbox;
  const Values table = table_row("CREATE TABLE `p.d.t`\n(id INT64, day DATE)\nPARTITION BY day;");
  save_rows("plain", {printed_row("tables", table)});
  save_rows("sized", {printed_row("tables --sizes", table)});
  save_rows("partitions", {printed_row("partitions", table)});
  for (const std::string ending : {".json", ".csv"}) {
    const auto layout = [&](const std::string& catalogs) {
      return run(("explain - --catalog " + catalogs).append(ending), "DELETE d.t WHERE id = 1").out;
    };
    CHECK(contains(layout("plain"), "partitioned by day on `day`\n"));
    CHECK(contains(layout("sized"), "on `day`; 5 GB"));
    CHECK(contains(layout("plain.json --catalog partitions"), "on `day`; 5 GB"));
  }
}

TEST_CASE("each export names its permission, and only sizes need an option") {
  for (const std::string kind : {"tables", "partitions", "jobs", "schedules"})
    CHECK(contains(run("export-sql " + kind).out, "It needs bigquery."));
  CHECK_FALSE(contains(run("export-sql tables").out, "TABLE_STORAGE"));
  CHECK(contains(run("export-sql tables --sizes --region eu").out, "region-eu.enable_info_schema_storage"));
}

TEST_CASE("an export that is not whole gets a warning") {
  const Sandbox sandbox;
  save_rows("tables",
            {printed_row("tables", table_row("CREATE TABLE `p.d.t` (id INT64 WHO KNOWS) PARTITION BY day"))});
  CHECK(contains(run("check - --catalog tables.json", "SELECT 1").err,
                 "tables.json:1: the `ddl` of `p.d.t` cannot be read"));
  const std::string config = R"({"dataSourceId": "scheduled_query", "params": {"query": "SELECT 1"}})";
  for (const std::string& text : {R"({"nextPageToken": "a"} [)" + config + "]",
                                  R"({"transferConfigs": [)" + config + R"(], "nextPageToken": "a"})"}) {
    write_file("schedules.json", text);
    CHECK(contains(run("check schedules.json").err, "the list is cut"));
  }
  write_file("schedules.json", "[" + config + "]");
  CHECK(run("check schedules.json").err.empty());
}

TEST_CASE("a spreadsheet's totals and date serials are broken records") {
  const Outcome outcome = run("audit -",
                              "job_id,creation_time,statement_type,total_bytes_billed\na,2026-03-01 "
                              "02:00:00,MERGE,5\nb,46083.5,MERGE,5\nSumme,,,10\n");
  CHECK(contains(outcome.err, ":3: `46083.5` looks like a spreadsheet's number for a date"));
  CHECK(contains(outcome.err, ":4: this is no job: it looks like a spreadsheet's row of totals"));
  CHECK(contains(outcome.out, "Read 1 job "));
}

}  // namespace
}  // namespace prunelint::testing
