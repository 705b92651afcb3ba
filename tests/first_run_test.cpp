// What a new user sees: no false red, nothing passed in silence, and a report that fits a screen.
#include <doctest/doctest.h>

#include <algorithm>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

constexpr const char* kDelete = "DELETE d.t WHERE id = 1;\n";

TEST_CASE("a file for another tool gets one note, and a typo in BigQuery's SQL stays an error") {
  const Sandbox sandbox;
  for (const char* text :
       {"SELECT a::int FROM t;\nSELECT b::text FROM t;", "MODEL (name a.b, kind FULL);\nSELECT 1",
        "/* @bruin\nname: a.b\n@bruin */\nSELECT 1", "CREATE TABLE a.b ON CLUSTER c (x Int64) ENGINE = Log;",
        "rides_{{ city }} AS (SELECT 1), all_rides AS (SELECT 2)"}) {
    const std::vector<Reported> findings = check("-", text).findings();
    REQUIRE_MESSAGE(findings.size() == 1, text);
    CHECK(findings[0].rule == "not-analyzed");
  }
  CHECK(check("-", "SELECT SAFE_CAST(a AS INT64), b::int FROM t").alarms() == "syntax-error");
  CHECK(check("-", "ALTER TABLE d.t ADD COLUMN a INT64\nDELETE d.t WHERE id = 1").status == 1);
}

TEST_CASE("a table that is all placeholder holds in its own file only") {
  const Sandbox sandbox;
  const std::string create =
      "CREATE TABLE {{table}} (id INT64, day DATE) PARTITION BY day OPTIONS (require_partition_filter = "
      "true);\n";
  const std::string remove = "DELETE {{table}} WHERE began = '2026-03-01';";
  write_file("a.sql", create);
  write_file("b.sql", remove);
  CHECK(check(".").alarms() == "nothing");
  write_file("b.sql", create + remove);
  CHECK(contains(check(".").alarms(), "partition-filter-required"));
}

TEST_CASE("the text shows errors first, a shared cause once, and a plan") {
  const Sandbox sandbox;
  write_file("a.sql", kSchema + repeated(kDelete, 30));
  write_file("z.sql", "SELEC 1;\n" + repeated("EXECUTE IMMEDIATE @sql;\n", 40));
  const std::string text = run("check").out;
  CHECK(text.starts_with("z.sql:1:1: error[syntax-error]"));
  CHECK(text.find("partitioning declared here") == text.rfind("partitioning declared here"));
  CHECK(contains(text, "a.sql:31:"));
  CHECK(contains(text, "`--show note` lists the notes: 40 not-analyzed"));
  CHECK(contains(text, "unbounded-delete (wasted reads): 30 findings"));
  CHECK(!contains(text, "note[not-analyzed]"));
  CHECK(contains(run("check --show note").out, "note[not-analyzed]"));
  CHECK(check(".").findings().size() == 71);
}

TEST_CASE("--show hides findings, and changes neither the count nor the status") {
  const Sandbox sandbox;
  write_file("a.sql", std::string(kSchema) + kDelete);
  const Outcome outcome = check("--show error");
  CHECK(outcome.findings().empty());
  CHECK(outcome.summary("findings") == 1);
  CHECK(outcome.status == 1);
}

TEST_CASE("people see a few syntax errors of a file, and no message is longer than 200 characters") {
  const Sandbox sandbox;
  CHECK(std::ranges::count(run("check -", repeated("SELEC 1;\n", 200)).out, '\n') < 40);
  const std::string table = "d." + repeated("t", 400);
  CHECK(check("-", "CREATE TABLE " + table + " (id INT64, day DATE) PARTITION BY day; DELETE " + table +
                       " WHERE id = 1")
            .findings()
            .at(0)
            .message.size() <= 200);
}

TEST_CASE("the configuration can name the baseline, the variables and the target") {
  const Sandbox sandbox;
  write_file("dbt_project.yml", "name: bikes\nprofile: bikes\n");
  write_file("profiles.yml",
             "bikes:\n  target: dev\n  outputs:\n    dev: {type: bigquery, project: p, dataset: dev}\n"
             "    prod: {type: bigquery, project: p, dataset: mart}\n");
  write_file("models/m.sql", "{{ config(materialized=var('kind', 'table')) }} select * from raw.rides");
  CHECK(check(".").alarms() == "nothing");
  write_file("prunelint.toml", "target = \"prod\"\nvars = { kind = \"incremental\" }\n");
  CHECK(contains(check(".").out, "p.mart.m"));
  CHECK(check(".").status == 1);
  CHECK(run("check --write-baseline known.json").status == 0);
  write_file("prunelint.toml", read_file("prunelint.toml") + "baseline = \"known.json\"\n");
  CHECK(check(".").status == 0);
  CHECK(contains(run("check --target staging").err, "staging"));
  CHECK(run("check --target staging").status == 2);

  write_file("prod.ddl.sql", "CREATE TABLE p.mart.m (id INT64);");
  CHECK(contains(run("check models --target dev --catalog prod.ddl.sql").err, "try `--target prod`"));
  CHECK(!contains(run("check models --catalog prod.ddl.sql").err, "--target"));
}

TEST_CASE("--history prices a finding by what its load has billed") {
  const std::string arguments = "check " PRUNELINT_ROOT "/corpus/shop --format concise";
  CHECK(!contains(run(arguments).out, "it has billed"));
  CHECK(contains(run(arguments + " --history " PRUNELINT_ROOT "/corpus/exports/jobs.jsonl").out,
                 "it has billed"));
}

}  // namespace
}  // namespace prunelint::testing
