// The ways in which a dbt project reaches a run. corpus/dbt has the cases of what is found in it.
#include <doctest/doctest.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const std::string kModel = "models/marts/rides.sql";
const std::string kBound =
    R"x(incremental_predicates=["DBT_INTERNAL_DEST.ride_day >= date_sub(current_date(), interval " ~ var('lookback_days') ~ " day)"])x";

void copy_dbt_project() { fs::copy(PRUNELINT_ROOT "/corpus/bikes_dbt", ".", fs::copy_options::recursive); }

// The fields of dbt's manifest that are read, for the one model.
json manifest() {
  const json config = {{"materialized", "incremental"},
                       {"unique_key", "ride_id"},
                       {"partition_by", {{"field", "ride_day"}}},
                       {"incremental_strategy", nullptr}};
  std::string code = read_file(PRUNELINT_ROOT "/corpus/bikes_dbt/" + kModel);
  code.pop_back();
  const json node = {{"name", "rides"},         {"resource_type", "model"},
                     {"package_name", "bikes"}, {"original_file_path", kModel},
                     {"database", "p"},         {"schema", "marts"},
                     {"alias", "rides"},        {"raw_code", code},
                     {"config", config}};
  return {{"metadata",
           {{"dbt_schema_version", "https://schemas.getdbt.com/dbt/manifest/v10.json"},
            {"adapter_type", "bigquery"},
            {"project_name", "bikes"}}},
          {"nodes", {{"model.bikes.rides", node}}}};
}

void expect_the_finding(const Outcome& outcome) {
  INFO(outcome.out, outcome.err);
  REQUIRE(outcome.alarms() == "unbounded-merge");
  const json finding = json::parse(outcome.out).at("findings").at(0);
  CHECK(finding.at("model") == "rides");
  CHECK(finding.at("path").get<std::string>().ends_with(kModel));
  CHECK(finding.at("line") == 1);
}

TEST_CASE("each kind of input finds the project, and reports a model once") {
  const Sandbox sandbox;
  copy_dbt_project();
  write_file("target/manifest.json", manifest().dump());
  write_file("target/compiled/bikes/" + kModel, "select ride_id, ride_day from `p`.`marts`.`stg_rides`");
  for (const std::string& paths :
       Strings{".", "models", kModel, "dbt_project.yml", "target/manifest.json", "target/compiled",
               ". target/compiled " + kModel, fs::current_path().string()})
    expect_the_finding(check(paths));
  CHECK(check(".").summary("files") == 3);

  fs::current_path("models");
  expect_the_finding(run("check --format json ../" + kModel));
}

TEST_CASE("a file of target/run gets the project's layouts, and no edits") {
  const Sandbox sandbox;
  copy_dbt_project();
  write_file("target/run/bikes/" + kModel, R"(merge into `p`.`marts`.`rides` as DBT_INTERNAL_DEST
    using (select * from raw.rides where ride_day = current_date()) as DBT_INTERNAL_SOURCE
    on DBT_INTERNAL_SOURCE.ride_id = DBT_INTERNAL_DEST.ride_id when not matched then insert row)");
  const std::vector<Reported> findings = check("target/run").findings();
  REQUIRE(findings.size() == 1);
  CHECK(contains(findings[0].message, "reads every partition of `rides`"));
  CHECK(findings[0].safety == "manual");
}

TEST_CASE("the folder of compiled hooks is no project") {
  const Sandbox sandbox;
  write_file("dbt_project.yml", "name: bikes\n");
  write_file("models/rides.sql", "select 1 as id");
  write_file("docs/run_results.json", "{}");
  write_file("docs/compiled/bikes/dbt_project.yml/hooks/end.sql", "select 1");
  write_file("docs/compiled/bikes/models/rides.sql", "select from");
  CHECK(check(".").alarms() == "nothing");
}

TEST_CASE("a manifest stands alone, and yields to a file that has changed since") {
  const Sandbox sandbox;
  write_file("target/manifest.json", manifest().dump());
  write_file("target/compiled/bikes/" + kModel, "select 1");
  expect_the_finding(check("target/manifest.json"));
  expect_the_finding(check("target/compiled"));
  CHECK(check("target/manifest.json").findings()[0].safety == "manual");
  copy_dbt_project();
  CHECK(check("target/manifest.json --fix --unsafe-fixes").summary("fixed") == 1);
  CHECK(check("target/manifest.json").alarms() == "nothing");
}

TEST_CASE("a manifest settles what a missing macro leaves open") {
  const Sandbox sandbox;
  copy_dbt_project();
  const std::string code =
      "{{ config(unique_key='ride_id', incremental_predicates=tools.bounds()) }} select * from raw.feed";
  write_file(kModel, code);
  json listed = manifest();
  listed["nodes"]["model.bikes.rides"]["raw_code"] = code;
  write_file("target/manifest.json", listed.dump());
  CHECK(check(".").alarms() == "nothing");
  CHECK(check("target/manifest.json").alarms() == "unbounded-merge");
}

TEST_CASE("a manifest of dbt 2 may lack the code") {
  const Sandbox sandbox;
  json listed = manifest();
  listed["nodes"]["model.bikes.rides"]["raw_code"] = "--placeholder--";
  write_file("target/manifest.json", listed.dump());
  const Outcome alone = check("target/manifest.json");
  CHECK(alone.alarms() == "unbounded-merge");
  CHECK(alone.summary("not_analyzed") == 1);
  copy_dbt_project();
  expect_the_finding(check("target/manifest.json"));
}

TEST_CASE("a broken manifest names its line, and the source is still checked") {
  const Sandbox sandbox;
  copy_dbt_project();
  write_file("target/manifest.json", "{\"metadata\": {},\n\"nodes\": {oops");
  const Outcome outcome = check("target/manifest.json");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "target/manifest.json:2:"));
  expect_the_finding(outcome);
  write_file("other.json", "[1]");
  CHECK(contains(check("other.json").err, "other.json: it is JSON, but not"));
}

TEST_CASE("standard input stands for a model, and is all that a fix changes") {
  const Sandbox sandbox;
  copy_dbt_project();
  const std::string code = read_file(kModel);
  expect_the_finding(check("- --stdin-filename " + kModel, code));
  CHECK(check("- --stdin-filename models/marts/new.sql", code).alarms() == "unbounded-merge");
  CHECK(contains(check("- --fix --unsafe-fixes --stdin-filename " + kModel, code).out, kBound));
  CHECK(read_file(kModel) == code);
}

TEST_CASE("a project saved on Windows gives the same result, and keeps its line ends") {
  const Sandbox sandbox;
  copy_dbt_project();
  write_file(kModel, "select ride_id, ride_day from raw.rides\nwhere ride_day >= current_date() - 3\n");
  write_file("models/schema.yml", "# é\nmodels:\n  - name: rides\n    config:\n      unique_key: ride_id\n");
  for (const auto& entry : fs::recursive_directory_iterator(".")) {
    if (!entry.is_regular_file()) continue;
    std::string text = "\xEF\xBB\xBF";
    for (const std::string& line : split(read_file(entry.path()), '\n')) text += line + "\r\n";
    write_file(entry.path(), text);
  }
  expect_the_finding(check("."));
  CHECK(check(". --fix --unsafe-fixes").alarms() == "nothing");
  CHECK(read_file("models/schema.yml")
            .ends_with("ride_id\r\n      incremental_predicates:\r\n        - \"DBT_INTERNAL_DEST.ride_day "
                       ">= current_date() - 3\"\r\n"));
}

TEST_CASE("the environment decides conditions, and never reaches the output") {
  const Sandbox sandbox;
  copy_dbt_project();
  setenv("PRUNELINT_TEST_SECRET", "hunter2", 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs
  write_file(kModel, R"({% set secret = env_var('PRUNELINT_TEST_SECRET') %}
    {{ config(unique_key='ride_id', alias=secret, schema=secret | upper, enabled=secret.endswith('2'), post_hook=secret ~ ' oops') }}
    select * from {{ secret }}.rides where ride_day >= '{{ secret[:5] }}')");
  for (const char* command : {"check -v", "check --format json", "explain"}) {
    const Outcome outcome = run(command);
    CHECK(contains(outcome.out, "PRUNELINT_TEST_SECRET"));
    CHECK_FALSE(contains(outcome.out + outcome.err, "hunte"));
    CHECK_FALSE(contains(outcome.out + outcome.err, "HUNTER"));
  }
}

TEST_CASE("one entry of a large property file gives what the whole file gives") {
  const Sandbox sandbox;
  copy_dbt_project();
  std::string others;
  for (int i = 0; i < 300; ++i)
    others += "  - name: other_" + std::to_string(i) + "\n    columns:\n      - name: rides\n";
  const std::string bound = "incremental_predicates: [DBT_INTERNAL_DEST.ride_day >= current_date() - 3]\n";
  const std::string plain =
      others + "  - description: |\n      name: x\n    name: 'rides' # y\n    config:\n      " + bound;
  const std::string aliased = "  - name: first\n    config: &shared\n      " + bound + others +
                              "  - name: rides\n    config: *shared\n";
  for (const std::string& entries : {plain, aliased}) {
    write_file("models/schema.yml", "version: 2\nmodels:\n" + entries);
    CHECK(check(kModel).alarms() == "nothing");
    CHECK(check(".").alarms() == "nothing");
  }
  write_file("models/schema.yml",
             "models:\n" + others + "  - name: rides\n    config:\n      on_schema_change: ignore\n");
  CHECK(check(kModel).alarms() == "unbounded-merge");
}

TEST_CASE("--vars that is no map is refused") {
  const Sandbox sandbox;
  for (const char* vars : {"3", "{days:3}", "{\"a\":"}) {
    const Outcome outcome = run(std::string("check --vars ") + vars);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, "--vars: "));
  }
}

TEST_CASE("a .sqlx file outside Dataform is a Jinja template") {
  const Sandbox sandbox;
  write_file("load.sqlx", "{% set table = 'd.t' %}delete from {{ table }} where date(began) = ended");
  CHECK(check(".").alarms() == "wrapped-partition-column");
}

}  // namespace
}  // namespace prunelint::testing
