// What a team needs to turn the gate on: init, baselines and the exit status.
#include <doctest/doctest.h>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;

const std::string kOldScan = "DELETE d.t AS t WHERE DATE(t.began) = t.ended;\n";

Outcome gate(const std::string& paths = "") {
  return run("check --format json --baseline ci/baseline.json " + paths);
}

void write_baseline(const std::string& paths = "") {
  fs::create_directories("ci");
  REQUIRE(run("check --write-baseline ci/baseline.json " + paths).status == 0);
}

TEST_CASE("a baseline survives moved lines and reformatting, and lets no second copy through") {
  const Sandbox sandbox;
  write_file("jobs/a.sql", kOldScan);
  write_baseline();
  write_file("jobs/a.sql",
             "select 1;\r\n\r\ndelete `d.t` t\r\nwhere date( t.began ) -- why\r\n  = (t.ended);");
  CHECK(gate().status == 0);
  CHECK(gate().summary("baselined") == 1);
  write_file("jobs/a.sql", kOldScan + kOldScan);
  CHECK(gate().findings().size() == 1);
  write_file("jobs/a.sql", "DELETE d.t AS t WHERE DATE(t.paid) = t.ended;");
  CHECK(gate().status == 1);
  write_file("jobs/a.sql", kOldScan);
  fs::current_path("jobs");
  CHECK(run("check --baseline ../ci/baseline.json").status == 0);
}

TEST_CASE("a note in the baseline does not hide the warning that it becomes") {
  const Sandbox sandbox;
  write_file("a.sql", kOldScan);
  const std::string lowered = "[rules]\nwrapped-partition-column = \"note\"\n";
  write_file("prunelint.toml", lowered);
  write_baseline();
  CHECK(gate().summary("baselined") == 1);
  write_file("prunelint.toml", "");
  CHECK(gate().status == 1);
  write_baseline();
  write_file("prunelint.toml", lowered);
  CHECK(gate().summary("baselined") == 1);
}

TEST_CASE("a baseline reports what is gone, and keeps what a run has not looked at") {
  const Sandbox sandbox;
  for (const char* name : {"a.sql", "b.sql", "c.sql"}) write_file(name, kOldScan);
  write_baseline();
  CHECK(gate("a.sql").summary("baseline_gone") == 0);
  CHECK(gate("--select correctness").summary("baseline_gone") == 0);
  write_file("a.sql", "SELECT 1;");
  fs::remove("c.sql");
  const Outcome outcome = gate();
  CHECK(outcome.status == 0);
  CHECK(outcome.summary("baseline_gone") == 2);
  CHECK(contains(outcome.err, "a.sql: wrapped-partition-column"));
  write_baseline("a.sql");
  CHECK(gate().summary("baseline_gone") == 0);
  CHECK(gate().summary("baselined") == 1);
}

TEST_CASE("a model's entry survives another target and a move of its config") {
  const Sandbox sandbox;
  fs::copy(PRUNELINT_ROOT "/corpus/bikes_dbt", ".", fs::copy_options::recursive);
  write_baseline();
  write_file("models/marts/rides.sql",
             "select * from {{ ref('stg_rides') }} where ride_day = current_date()");
  write_file("models/schema.yml", "models: [{name: rides, config: {unique_key: ride_id, schema: other}}]");
  CHECK(gate().status == 0);
  CHECK(gate().summary("baselined") == 1);
}

TEST_CASE("a baseline of the first format version opens, however it was saved") {
  const Sandbox sandbox;
  write_file("a.sql", kOldScan);
  const std::string stored = read_file(PRUNELINT_ROOT "/corpus/baseline-1.json");
  std::string windows = "\xEF\xBB\xBF";
  for (const std::string& line : split(stored, '\n')) windows += line + "\r\n";
  std::string powershell = "\xFF\xFE";
  for (const char c : stored) powershell += {c, '\0'};
  for (const std::string& bytes : {stored, windows, powershell}) {
    write_file("baseline.json", bytes);
    CHECK(run("check --baseline baseline.json").status == 0);
  }
}

TEST_CASE("a file that is no baseline is refused, and never overwritten") {
  const Sandbox sandbox;
  write_file("a.sql", kOldScan);
  CHECK(contains(run("check --baseline missing.json").err, "missing.json: cannot be read"));
  for (const auto& [text, cause] : {std::pair{R"({"name": "x"})", "not a baseline"},
                                    {R"({"baseline_version": 2, "findings": []})", "version 2"},
                                    {R"({"baseline_version": 1, "findings": [{}]})", "entry 1"},
                                    {"\n<<<<<<< HEAD", "other.json:2:"}}) {
    write_file("other.json", text);
    for (const char* flag : {"--baseline", "--write-baseline"}) {
      const Outcome outcome = run(std::string("check --exit-zero ") + flag + " other.json");
      CHECK(outcome.status == 2);
      CHECK_MESSAGE(contains(outcome.err, cause), outcome.err);
    }
    CHECK(read_file("other.json") == text);
  }
}

TEST_CASE("--max-unknown counts the targets that a template hides") {
  const Sandbox sandbox;
  const std::string schema = "CREATE TABLE d.t (id INT64, day DATE) PARTITION BY day;";
  CHECK(run("check - --max-unknown 0", schema + "DELETE d.t WHERE day = @day").status == 0);
  for (const char* hidden : {"AND {{ bound }}", "{{ clause }}", "{% if a %} AND day = @day {% endif %}"}) {
    const std::string script = schema + "-- prunelint: ignore-file\nDELETE d.t WHERE id = 1 " + hidden;
    CHECK(run("check -", script).status == 0);
    CHECK(run("check - --max-unknown 1", script).status == 0);
    const Outcome outcome = run("check - --max-unknown 0", script);
    CHECK(outcome.status == 1);
    CHECK(contains(outcome.err, "<stdin>:2:1"));
  }
}

TEST_CASE("--exit-zero hides findings from the status, but not trouble") {
  const Sandbox sandbox;
  CHECK(run("check - --exit-zero", kOldScan).status == 0);
  CHECK(run("check missing.sql --exit-zero").status == 2);
}

TEST_CASE("--statistics counts by rule, and a run without files says so in every format") {
  const Sandbox sandbox;
  CHECK(run("check - --statistics", "oops;" + kOldScan + kOldScan)
            .out.starts_with("2  warning  wrapped-partition-column\n1  error    syntax-error\n"));
  for (const char* format : {"text", "concise", "json", "sarif", "github", "gitlab", "junit", "markdown"}) {
    const Outcome outcome = run(std::string("check --format ") + format);
    CHECK(contains(outcome.out + outcome.err, "No SQL files were found"));
  }
}

TEST_CASE("init keeps the findings that DDL in other files gave, and overwrites nothing") {
  const Sandbox sandbox;
  write_file("schema/t.sql", "CREATE TABLE d.t (id INT64, day DATE) PARTITION BY day;");
  write_file("schema/broken.sql", "CREATE TABLE d.u (id INT64); CREATE TABLE (;");
  write_file("purge.sql", "DELETE d.t WHERE id = 1;");
  fs::copy(PRUNELINT_ROOT "/corpus/bikes_dbt", "dbt", fs::copy_options::recursive);
  const std::string before = run("check").out;
  CHECK(contains(run("init").out, "a dbt project and 3 other SQL files"));
  CHECK(run("check").out == before);
  const Outcome again = run("init");
  CHECK(again.status == 2);
  CHECK(contains(again.err, "prunelint.toml"));
}

TEST_CASE("a shared file stands for the models that it affects, and no others") {
  const Sandbox sandbox;
  fs::copy(PRUNELINT_ROOT "/corpus/bikes_dbt", ".", fs::copy_options::recursive);
  write_file("macros/days_back.sql", "{% macro days_back() %}{{ today() }}{% endmacro %}");
  write_file("macros/today.sql", "{% macro today() %}current_date(){% endmacro %}");
  write_file("macros/unused.sql", "{% macro day() %}{% endmacro %}");
  write_file("models/rides.yml", "models: [{name: rides}]");
  write_file("models/docks.yml", "models: [{name: dock_days}]");
  for (const char* path :
       {"macros/today.sql", "models/rides.yml", "models/staging/sources.yml", "dbt_project.yml"})
    CHECK(run(std::string("check ") + path).status == 1);
  for (const char* path : {"macros/unused.sql", "models/docks.yml"})
    CHECK(run(std::string("check ") + path).status == 0);
}

}  // namespace
}  // namespace prunelint::testing
