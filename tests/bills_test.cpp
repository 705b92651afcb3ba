// Dollars in `loads`, in the plan of `check` and in `audit`. The sizes and the jobs are synthetic.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/repository.h"
#include "support/sandbox.h"
#include "text/format.h"

namespace prunelint::testing {
namespace {

using nlohmann::json;

constexpr int64_t kTiB = int64_t{1} << 40;

void write_sized_project() {
  write_file("prunelint.toml",
             "[tables.\"raw.scans\"]\npartition_by = 'day'\nbytes = '10 TiB'\n"
             "[tables.\"raw.log\"]\npartition_by = 'none'\nbytes = '1 TiB'\n");
  write_file("a.sql", "INSERT d.recent SELECT * FROM raw.scans WHERE day = CURRENT_DATE() - 1;");
  write_file("b.sql", "CREATE OR REPLACE TABLE d.flat AS SELECT * FROM raw.log;");
  write_file("c.sql", "CREATE OR REPLACE TABLE d.copy PARTITION BY day AS SELECT * FROM raw.scans;");
}

json ranked(const std::string& flags = "") {
  return json::parse(run("loads . --format json " + flags).out)["loads"];
}

// One for each of three days. Its plan reads all of each table.
std::string daily_jobs(const std::string& project, const std::string& query, int64_t bytes,
                       const Strings& tables = {}, const json& more = json::object()) {
  std::string lines;
  for (int day = 1; day <= 3; ++day) {
    json job = {{"job_id", formatted("{}_{}", std::hash<std::string>()(query), day)},
                {"project_id", project},
                {"creation_time", formatted("2026-03-0{} 02:00:00", day)},
                {"total_bytes_billed", bytes},
                {"query", query}};
    for (const std::string& table : tables)
      job["job_stages"].push_back(
          {{"steps", json::array({{{"kind", "READ"}, {"substeps", {"$1:id, $2:day", "FROM " + table}}}})}});
    job.update(more);
    lines += job.dump() + "\n";
  }
  return lines;
}

TEST_CASE("`loads` ranks rebuilds, unpartitioned reads and pruned ones by their dollars") {
  const Sandbox sandbox;
  write_sized_project();
  const json loads = ranked();
  REQUIRE(loads.size() == 3);
  CHECK(loads[0]["table"] == "d.copy");
  CHECK(loads[0]["usd_per_month"]["likely"] == doctest::Approx(10 * 6.25 * 30));
  CHECK(loads[0]["usd_per_month"]["after_remedy"] == doctest::Approx(10 * 6.25 * 30 * 4 / 365));
  CHECK(loads[0]["usd_per_month"]["remedy"] == "load it incrementally");
  CHECK(loads[1]["usd_per_month"]["remedy"] == "partition `log`");
  // With no count of partitions, a day is still not priced like the table.
  CHECK(loads[2]["usd_per_month"]["likely"] == doctest::Approx(10 * 6.25 * 30 / 365));
  CHECK(loads[2]["usd_per_month"]["high"] == doctest::Approx(10 * 6.25 * 30));
  CHECK(contains(run("loads .").out, "In all: about $2,068 a month now, and $213 after the remedies."));
  CHECK(contains(run("loads .").out, "export-sql partitions"));
}

TEST_CASE("size raises a note, which a baseline goes on hiding") {
  const Sandbox sandbox;
  write_sized_project();
  const std::string sized = read_file("prunelint.toml");
  write_file("prunelint.toml", "[tables.\"raw.scans\"]\npartition_by = 'day'\nbytes = '10 GB'\n");
  CHECK(check("c.sql").alarms() == "nothing");
  REQUIRE(run("check c.sql --write-baseline known.json").status == 0);
  write_file("prunelint.toml", sized);
  CHECK(contains(run("check c.sql").out, "1. full-reload (about $1,875 a month)"));
  CHECK(run("check c.sql --baseline known.json").status == 0);
  CHECK(run("check c.sql --diff --unsafe-fixes").out.empty());
}

TEST_CASE("measured bytes win, a staging job is a part of its run, and reserved slots count by their time") {
  const Sandbox sandbox;
  write_sized_project();
  const auto into = [](const char* table) -> json {
    return {{"destination_table", {{"project_id", "p"}, {"dataset_id", "d"}, {"table_id", table}}}};
  };
  json reserved = into("flat");
  reserved.update({{"reservation_id", "r"}, {"total_slot_ms", 36'000'000}});
  write_file(".jobs.jsonl",
             daily_jobs("p", "CREATE OR REPLACE TABLE d.recent__dbt_tmp AS SELECT 1", 19 * kTiB, {},
                        into("recent__dbt_tmp")) +
                 daily_jobs("p", "INSERT d.recent SELECT 1", kTiB) +
                 daily_jobs("p", "CREATE OR REPLACE TABLE d.flat AS SELECT 1", kTiB, {}, reserved));
  const json loads = ranked("--history .jobs.jsonl");
  CHECK(loads[0]["table"] == "d.recent");
  CHECK(loads[0]["usd_per_month"]["likely"] == doctest::Approx(20 * 6.25 * 30));
  CHECK(loads[2]["usd_per_month"]["likely"] == doctest::Approx(10 * 0.06 * 30));
  change("prunelint.toml", "[", "price_per_slot_hour = 0.1\n[");
  CHECK(ranked("--history .jobs.jsonl")[2]["usd_per_month"]["likely"] == doctest::Approx(10 * 0.1 * 30));
}

TEST_CASE("`audit` ranks a reserved job that bills no bytes by its slot time") {
  const Sandbox sandbox;
  write_sized_project();
  for (const auto& [slot_ms, says] : {std::pair(36'000'000, "1 finding"), std::pair(900, "0 findings")}) {
    write_file(".jobs.jsonl", daily_jobs("p", "INSERT d.copy SELECT id FROM raw.scans", 0, {"raw.scans"},
                                         {{"reservation_id", "r"}, {"total_slot_ms", slot_ms}}));
    CHECK(contains(run("audit .jobs.jsonl --min-runs 3").out, says));
  }
}

TEST_CASE("with a history and no sizes, the gate prices a window by its days") {
  const Sandbox sandbox;
  const std::string load =
      std::string(kSchema) + "INSERT d.recent SELECT * FROM d.t WHERE day = CURRENT_DATE() - 1;";
  write_file(".jobs.jsonl", daily_jobs("p", "INSERT d.recent SELECT 1", kTiB));
  write_file("old/a.sql", load);
  write_file("new/a.sql", load);
  change("new/a.sql", "day = CURRENT_DATE() - 1", "day BETWEEN CURRENT_DATE() - 4 AND CURRENT_DATE() - 1");
  CHECK_FALSE(contains(check("new --base old").alarms(), "cost-regression"));
  CHECK(contains(check("new --base old --history .jobs.jsonl").alarms(), "cost-regression"));
}

TEST_CASE("of two projects with one table name, the history prices the one that is named, or asks") {
  const Sandbox sandbox;
  write_file(".jobs.jsonl", daily_jobs("dev", "INSERT d.t SELECT 1", kTiB / 1000) +
                                daily_jobs("prod", "INSERT d.t SELECT 2", kTiB));
  write_file("a.sql", "INSERT d.t SELECT * FROM raw.r;");
  CHECK(ranked("--history .jobs.jsonl")[0]["usd_per_month"].is_null());
  CHECK(contains(run("loads . --history .jobs.jsonl").err, "both `dev.d.t` and `prod.d.t`"));
  write_file("a.sql", "INSERT prod.d.t SELECT * FROM raw.r;");
  CHECK(ranked("--history .jobs.jsonl")[0]["usd_per_month"]["likely"] == doctest::Approx(6.25 * 30));
}

TEST_CASE("`audit` blames the table that can account for the bill") {
  const Sandbox sandbox;
  write_sized_project();
  write_file("prunelint.toml",
             read_file("prunelint.toml") + "[tables.\"d.small\"]\npartition_by = 'day'\nbytes = '20 GB'\n");
  const auto first_finding = [](const std::string& jobs) {
    return json::parse(run("audit - --format json", jobs).out)["findings"].at(0);
  };
  const json joined = first_finding(
      daily_jobs("p", "SELECT 1 FROM raw.log JOIN d.small USING (id)", kTiB, {"raw.log", "d.small"}));
  CHECK(joined["table"] == "p.raw.log");
  CHECK(joined["usd"] == doctest::Approx(3 * 6.25));
  const std::string merge = "MERGE d.small t USING raw.scans s ON t.id = s.id WHEN MATCHED THEN DELETE";
  CHECK(first_finding(daily_jobs("p", merge, kTiB, {"raw.scans", "d.small"}))["table"] == "p.raw.scans");
  CHECK(first_finding(daily_jobs("p", merge, kTiB / 100, {"raw.scans", "d.small"}))["table"] == "p.d.small");
  for (const std::string kind : {"dml-rewrite", "full-table-scan", "large-unpartitioned-table"})
    CHECK(run("rule " + kind).out.starts_with("# " + kind));
}

}  // namespace
}  // namespace prunelint::testing
