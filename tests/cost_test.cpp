#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

using nlohmann::json;

constexpr double kTable = 4e12;
constexpr double kOneDay = kTable / 365;
constexpr double kOneColumn = 36.5e6 * 8;
constexpr double kFloor = 10 << 20;
const std::string kNoon = " --now 2026-03-10T12:00:00Z ";

void describe_events(const std::string& more = "") {
  write_file("prunelint.toml", R"(catalog = ["schema.sql"]
[tables."d.events"]
bytes = "4 TB"
rows = 36_500_000
partitions = 365
)" + more);
  write_file("schema.sql",
             "CREATE TABLE d.events (id INT64, day DATE, flag BOOL, score FLOAT64, body STRING, tags "
             "ARRAY<STRING>) PARTITION BY day;");
}

json bytes_of(const std::string& sql, const std::string& flags = "") {
  return json::parse(run("explain - --format json" + kNoon + flags, sql).out)["statements"].back()["bytes"];
}

void expect_bytes(const std::string& sql, double low, double high, const std::string& flags = "") {
  const json bytes = bytes_of(sql, flags);
  INFO(sql, " gave ", bytes.dump());
  REQUIRE(bytes.is_object());
  CHECK(bytes["low"].get<double>() == doctest::Approx(low).epsilon(1e-6));
  CHECK(bytes["high"].get<double>() == doctest::Approx(high).epsilon(1e-6));
}

TEST_CASE("a read bills the columns that are needed") {
  const Sandbox sandbox;
  describe_events();
  expect_bytes("SELECT MAX(day) FROM d.events WHERE flag", 328.5e6, 328.5e6);
  CHECK(contains(run("check -", "SELECT MAX(day) FROM d.events WHERE flag").out,
                 "9 bytes a row; it bills 328.5 MB ($0.002) a run"));
  expect_bytes("SELECT * FROM d.events", kTable, kTable);
  expect_bytes("SELECT TO_JSON_STRING(e) FROM d.events e", kTable, kTable);
  CHECK(contains(run("explain -", "SELECT * FROM d.events").out,
                 "4 TB ($22.74) a run, $682 a month at 30 runs"));
  expect_bytes("WITH a AS (SELECT *, LENGTH(body) AS n FROM d.events) SELECT SUM(score) FROM a", kOneColumn,
               kOneColumn);
  expect_bytes("SELECT 1 FROM (SELECT 1) WHERE EXISTS (SELECT * FROM d.events WHERE id = 1)", kOneColumn,
               kOneColumn);
  expect_bytes("SELECT ROW_NUMBER() OVER (PARTITION BY id ORDER BY score) FROM d.events", 2 * kOneColumn,
               2 * kOneColumn);
  expect_bytes("SELECT body FROM d.events", 36.5e6 * 2, kTable - (36.5e6 * 25));
  expect_bytes("SELECT body, tags FROM d.events", kTable - (36.5e6 * 25), kTable - (36.5e6 * 25));
  expect_bytes("SELECT tag FROM d.events e, e.tags tag", kFloor, kTable);
}

TEST_CASE("a read bills the partitions in its window, and no less than the floor") {
  const Sandbox sandbox;
  describe_events();
  const std::string select = "SELECT * FROM d.events WHERE ";
  expect_bytes(select + "day BETWEEN '2026-03-01' AND '2026-03-03'", 3 * kOneDay, 3 * kOneDay);
  expect_bytes(select + "day IN ('2026-03-01', '2026-02-01')", 2 * kOneDay, 2 * kOneDay);
  expect_bytes(select + "day >= CURRENT_DATE() - 3", 3 * kOneDay, 4 * kOneDay);
  expect_bytes(select + "day = @day", kOneDay, kOneDay);
  expect_bytes(select + "day >= @day", kFloor, kTable);
  expect_bytes(select + "day < CURRENT_DATE() - 64", 300 * kOneDay, 300 * kOneDay);
  expect_bytes("SELECT flag FROM d.events WHERE day = '2026-03-01'", kFloor, kFloor);
}

TEST_CASE("DML also bills the partitions that it rewrites") {
  const Sandbox sandbox;
  describe_events();
  expect_bytes("UPDATE d.events SET flag = TRUE WHERE id = 1", kOneColumn, kTable);
  expect_bytes("UPDATE d.events SET score = score + 1 WHERE id = 1", 2 * kOneColumn, kTable);
  expect_bytes(
      "MERGE d.events t USING (SELECT 1 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES "
      "(id)",
      kOneColumn, kOneColumn);
  expect_bytes("DELETE d.events WHERE day = '2026-03-01'", 0, kOneDay + 8e5);
  expect_bytes("DELETE d.events WHERE day = '2026-03-01' AND flag", kFloor, kOneDay + 9e5);
  expect_bytes("TRUNCATE TABLE d.events", 0, 0);
  describe_events("partition_by = 'none'");
  expect_bytes("UPDATE d.events SET flag = TRUE WHERE id = 1", kTable, kTable + kOneColumn);
}

TEST_CASE("an unknown size gives no figure") {
  const Sandbox sandbox;
  describe_events();
  CHECK(bytes_of("SELECT * FROM d.events JOIN d.other USING (id)").is_null());
  write_file("prunelint.toml", "catalog = ['schema.sql']");
  CHECK(bytes_of("SELECT * FROM d.events").is_null());
  CHECK_FALSE(contains(run("check -", "DELETE d.events WHERE id = 1").out, "$"));
}

TEST_CASE("a finding has its price now and after the fix, and findings can be sorted by it") {
  const Sandbox sandbox;
  describe_events("[tables.'d.small']\npartition_by = 'day'\nbytes = '2 GB'");
  write_file("prunelint.toml", "price_per_tib = 5\nruns_per_month = 720\nmin_table_bytes = '1 TB'\n" +
                                   read_file("prunelint.toml"));
  write_file("a.sql", "DELETE d.small WHERE id = 1;");
  write_file("b.sql",
             "MERGE d.events t USING (SELECT * FROM d.raw WHERE day >= CURRENT_DATE() - 2) s ON t.id = s.id "
             "WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT ROW;");
  const json findings = json::parse(check("--sort cost" + kNoon).out)["findings"];
  CHECK(findings[0]["path"] == "b.sql");
  CHECK(findings[1]["severity"] == "note");
  const json& cost = findings[0]["cost"];
  CHECK(cost["usd_per_month"]["high"].get<double>() == doctest::Approx(kTable / 0x1p40 * 5 * 720));
  CHECK(cost["after_fix"]["bytes"]["high"].get<double>() == doctest::Approx((3 * kOneDay) + 24e5));
  const std::string explained = run("explain b.sql" + kNoon).out;
  CHECK(contains(explained, "reads: " + repeated("█", 30) + " 365 of 365 partitions"));
  CHECK(contains(explained, "needs: " + repeated("░", 29) + "█ 3 of 365 partitions"));
  CHECK(contains(run("check -" + kNoon, "CREATE OR REPLACE TABLE d.copy AS SELECT * FROM d.events").out,
                 "about 75% of it out of long-term storage"));
}

TEST_CASE("each kind of export gives a layout, whatever the file is called") {
  const Sandbox sandbox;
  const auto layout = [](const std::string& catalogs) {
    const Outcome outcome = run("explain - --format json --catalog " + catalogs, "SELECT * FROM d.t");
    return outcome.status != 0
               ? outcome.err
               : json::parse(outcome.out)["statements"][0]["reads"][0]["layout"].get<std::string>();
  };
  const std::string full =
      "partitioned by month on `ts`, clustered by `id`; 2 GB; a partition filter is required";
  const std::string names = R"("table_catalog": "p", "table_schema": "d", "table_name": "t")";
  const std::string ddl =
      "CREATE TABLE `p.d.t` (id INT64, ts TIMESTAMP) PARTITION BY TIMESTAMP_TRUNC(ts, MONTH) CLUSTER BY id "
      "OPTIONS(require_partition_filter=true);";
  const std::string dbt =
      R"({"metadata": {}, "nodes": {"model.a.t": {"metadata": {"database": "p", "schema": "d", "name": "t"},
      "stats": {"num_bytes": {"value": 2e9}, "partitioning_type": {"value": "ts"}, "clustering_fields": {"value": "id, ts"}}}}})";
  const std::vector<std::pair<std::string, std::string>> exports = {
      {R"({"tableReference": {"projectId": "p", "datasetId": "d", "tableId": "t"}, "numBytes": "2000000000", "clustering": {"fields": ["id"]},
           "timePartitioning": {"type": "MONTH", "field": "ts", "requirePartitionFilter": true}})",
       full},
      {R"({"tableReference": {"datasetId": "d", "tableId": "t$20260301"}, "numBytes": "5", "timePartitioning": {"type": "DAY"}})",
       "partitioned by day on `_PARTITIONTIME`"},
      {"[[{" + names + R"(, "ddl": ")" + ddl + R"(", "total_logical_bytes": "2000000000"}]])", full},
      {"\xEF\xBB\xBFTable_Schema;table_name;ddl;total_logical_bytes\r\nd;t;\"" + ddl + "\";2E+09\r\n\r\n",
       full},
      {"{" + names + R"(, "total_partitions": 0, "total_logical_bytes": 7, "deleted": true})" + "\n{" +
           names + R"(, "total_partitions": 0, "total_logical_bytes": 9})",
       "no partitions; 9 B"},
      {R"({"terraform_version": "1", "resources": [{"type": "google_bigquery_table", "instances": [{"attributes": {"dataset_id": "d", "table_id": "t", "num_bytes": 0,
           "time_partitioning": [], "range_partitioning": [{"field": "id", "range": [{"interval": 10}]}]}}]}]})",
       "partitioned by range on `id`"},
      {dbt, "partitioned by day on `ts`, clustered by `id`, `ts`; 2 GB"}};
  for (const auto& [text, expected] : exports) {
    write_file("export", text);
    CHECK(layout("export") == expected);
  }
  // dbt's catalog knows no grain, so another source's counts.
  write_file("sql/p/d/t/metadata.yaml", "bigquery:\n  time_partitioning: {type: month, field: ts}\n");
  CHECK(contains(layout("export --catalog sql"),
                 "partitioned by month on `ts`, clustered by `id`, `ts`; 2 GB"));
  write_file("export", "{" + names + "}\n{" + names + R"(, "total_rows": "many"})");
  CHECK(contains(layout("export"), "export:2: `many` is not a count"));
  write_file("export", "\n{\"jobs_done\": 1}");
  CHECK(contains(layout("export"), "export:2: this is no table"));
}

TEST_CASE("listed partitions and shards are billed as they are") {
  const Sandbox sandbox;
  write_file("prunelint.toml", "[tables.'d.t']\npartition_by = 'day'");
  write_file("parts.csv",
             "table_schema,table_name,partition_id,total_logical_bytes\nd,t,20260308,1000000000\nd,t,"
             "20260309,3000000000\nd,t,__NULL__,500000000\n"
             "d,log_20260308,,2000000000\nd,log_20260309,,7000000000\n");
  expect_bytes("SELECT * FROM d.t WHERE day >= '2026-03-09'", 3e9, 3e9, "--catalog parts.csv");
  expect_bytes("SELECT * FROM d.t", 4.5e9, 4.5e9, "--catalog parts.csv");
  expect_bytes("SELECT * FROM `d.log_*` WHERE _TABLE_SUFFIX = '20260309'", 7e9, 7e9, "--catalog parts.csv");
}

TEST_CASE("what export-sql prints lints clean, and asks for more than bq's default") {
  for (const std::string kind : {"tables", "partitions", "jobs"}) {
    const std::string sql = run("export-sql " + kind).out;
    const Outcome checked = check("- --strict", sql);
    CHECK(checked.summary("statements") == 1);
    CHECK(checked.findings().empty());
    CHECK(contains(sql, "--max_rows="));
  }
  CHECK(contains(run("export-sql schedules --region EU").out, "--transfer_location=eu --max_results="));
  CHECK(run("export-sql jobs --region a`b").status == 2);
}

}  // namespace
}  // namespace prunelint::testing
