#include <doctest/doctest.h>

#include "catalog/calendar.h"
#include "data/json.h"
#include "support/sandbox.h"
#include "text/format.h"

namespace prunelint::testing {
namespace {

// Each row is "table,partition,time of change", and holds 1 GB.
void export_partitions(const Strings& rows) {
  std::string text =
      "table_name,partition_id,last_modified_time,table_schema,total_rows,total_logical_bytes\n";
  for (const std::string& row : rows) text += row + ",d,10,1000000000\n";
  write_file("parts.csv", text);
}

Outcome backfill(const std::string& arguments) { return run("backfill --catalog parts.csv " + arguments); }

std::string planned(const std::string& arguments, const std::string& member = "partitions") {
  const auto document = parse_json(backfill("--format json " + arguments).out, "output");
  std::string text;
  for (const std::string& each : document->root()[member].texts())
    text.append(text.empty() ? "" : " ").append(each);
  return text;
}

Strings days_from(const std::string& first, int count, const std::string& changed = "") {
  Strings rows;
  for (int index = 0; index < count; ++index) {
    const Micros day = *parse_time(first) + (index * kDay);
    std::string id = format_time(day);
    std::erase(id, '-');
    rows.push_back(formatted("s,{},{}", id, changed.empty() ? format_time(day + kDay + kHour) : changed));
  }
  return rows;
}

TEST_CASE("each mode of a backfill takes its partitions") {
  const Sandbox sandbox;
  export_partitions({"s,20260227,2026-02-28", "s,20260228,2026-03-03 02:00:00", "s,20260301,2026-03-02",
                     "s,20260302,2026-03-03", "s,20260303,2026-03-04", "s,__NULL__,2026-03-04",
                     "s,__UNPARTITIONED__,2026-03-04", "t,20260227,2026-02-28", "t,20260228,2026-03-01",
                     "t,20260302,2026-03-03", "t,__UNPARTITIONED__,2026-03-09"});
  const std::string tables = "--source d.s --target d.t";
  CHECK(planned(tables) == "20260303");
  CHECK(planned(tables + " --detect-changes") == "20260228 20260303");
  CHECK(planned(tables + " --mode auto") == "20260228 20260301 20260303");
  CHECK(planned(tables + " --mode full") == "20260227 20260228 20260301 20260302 20260303");
  CHECK(planned(tables + " --mode range --start 2026-02-28 --end 20260302") == "20260228 20260301 20260302");
  CHECK(planned(tables + " --mode range --end 2026-02") == "20260227 20260228");
  CHECK(planned(tables + " --mode first --count 2") == "20260227 20260228");
  CHECK(planned(tables + " --mode last --count 2") == "20260302 20260303");
  CHECK(planned(tables + " --mode auto", "bytes") == "3000000000");
  CHECK(planned(tables, "late_data") == "72h");
  const std::string text = backfill(tables).out;
  CHECK(contains(text, "at most 1 GB ($0.006), against 7 GB ($0.04) for a full refresh"));
  CHECK(contains(text, "up to 50 hours after their end"));
  CHECK(contains(text, "`__NULL__` of `d.s` have no dated partition"));
  CHECK(planned("--source d.t --target d.s", "bytes") == "0");
  CHECK(contains(backfill("--source d.s --target d.new").out, "taken to be empty"));

  for (const char* wrong : {"--mode range", "--mode last", "--count 2", "--mode last --count 0",
                            "--start 2026-03-01", "--mode full --detect-changes", "--mode range --start soon",
                            "--mode range --start 2026-03-02 --end 2026-03-01", "--mode all"})
    CHECK_MESSAGE(backfill(formatted("{} {}", tables, wrong)).status == 2, wrong);
  CHECK(contains(backfill("--source d.typo --target d.t").err, "export-sql partitions"));
}

TEST_CASE("the predicate of a backfill prunes to just its partitions") {
  const Sandbox sandbox;
  export_partitions(
      {"s,20260228,", "s,20260301,", "s,20260303,", "e_20260228,,", "e_20260301,,", "e_20260303,,"});
  const auto check_on = [](const std::string& layout, const std::string& source,
                           const std::string& expected) {
    write_file("ddl.sql", "CREATE TABLE d.s (`order` DATE, ts TIMESTAMP) PARTITION BY " + layout);
    const std::string predicate = planned("--mode full --catalog ddl.sql --source " + source, "predicate");
    CHECK(predicate == expected);
    const std::string query =
        formatted("SELECT * FROM `{}` WHERE {}", source == "d.s" ? source : "d.e_*", predicate);
    CHECK(run("explain - --format json --catalog ddl.sql", query).statements()[0][0].verdict == "pruned");
  };
  check_on("`order`", "d.s", "(`order` BETWEEN '2026-02-28' AND '2026-03-01' OR `order` = '2026-03-03')");
  check_on("DATE(ts)", "d.s",
           "((ts >= '2026-02-28' AND ts < '2026-03-02') OR (ts >= '2026-03-03' AND ts < '2026-03-04'))");
  for (const char* shards : {"d.e_*", "d.e_", "d.e"})
    check_on("DATE(ts)", shards,
             "(_TABLE_SUFFIX BETWEEN '20260228' AND '20260301' OR _TABLE_SUFFIX = '20260303')");
  CHECK(contains(backfill("--mode full --source d.s").out, "`partition_column` stands for"));
}

TEST_CASE("unequal grains are mapped or refused") {
  const Sandbox sandbox;
  export_partitions({"s,20260130,2026-01-31", "s,20260131,2026-02-05", "s,20260201,2026-02-02",
                     "s,20260202,2026-02-03", "m,202601,2026-02-01", "m,202602,2026-02-02 06:00:00",
                     "n,1000,", "n,2000,"});
  CHECK(planned("--source d.s --target d.m") == "20260201 20260202");
  CHECK(planned("--source d.s --target d.m --mode auto") == "20260130 20260131 20260201 20260202");
  CHECK(planned("--source d.s --target d.m --mode auto", "target_partitions") == "2");
  CHECK(contains(backfill("--source d.m --target d.s").err, "partitioned by month and `d.s` by day"));
  CHECK(planned("--source d.m --target d.s --mode last --count 1", "target_partitions") == "28");
  CHECK(contains(backfill("--source d.n --mode full").err, "is no date"));
  write_file("other.csv", "table_schema,table_name,partition_id\nother,m,202601\n");
  CHECK(contains(backfill("--catalog other.csv --source d.s --target m").err, "could be `d.m` or `other.m`"));
}

TEST_CASE("a backfill warns past the partitions of one job, and takes no rewrite for lateness") {
  const Sandbox sandbox;
  Strings rows = days_from("2010-01-01", 3'990, "2025-06-01");
  for (const std::string& row : days_from("2026-01-01", 11)) rows.push_back(row);
  export_partitions(rows);
  CHECK(contains(backfill("--source d.s --mode full").out, "4,000"));
  CHECK(!contains(backfill("--source d.s --mode last --count 4000").out, "4,000"));
  CHECK(planned("--source d.s --mode full", "late_data") == "24h");
  CHECK(contains(backfill("--source d.s --mode full").out, "3990 partitions were rewritten in bulk"));
  export_partitions(days_from("2026-01-01", 100));
  CHECK(contains(backfill("--source d.s --mode full").err, "exactly 100 rows"));
}

}  // namespace
}  // namespace prunelint::testing
