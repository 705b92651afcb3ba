// Pastes each kind of snippet as a user would. The result must parse, and have no error or warning.
#include <doctest/doctest.h>
#include <algorithm>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

// The lines of the first finding's snippet. One that starts with dots shows a change to the statement.
struct Snippet {
  std::string code;
  std::string change;
};

Snippet snippet_for(const std::string& rule) {
  const Outcome outcome = check("");
  INFO(outcome.out);
  const std::vector<Reported> findings = outcome.findings();
  const auto finding = std::ranges::find(findings, rule, &Reported::rule);
  REQUIRE(finding != findings.end());
  const Strings lines = split(finding->advice, '\n');
  REQUIRE(lines.size() > 1);
  Snippet snippet;
  for (size_t index = 1; index < lines.size(); ++index) {
    if (lines[index].starts_with("... ")) {
      snippet.change = lines[index].substr(lines[index].rfind("... ") + 4);
    } else {
      snippet.code += lines[index] + "\n";
    }
  }
  return snippet;
}

std::string filled_in(std::string text, const std::string& part, const std::string& by) {
  REQUIRE_MESSAGE(contains(text, part), text);
  return text.replace(text.find(part), part.size(), by);
}

void expect_clean(const std::string& path, const std::string& text) {
  write_file(path, text);
  const Outcome outcome = check("");
  INFO(text, outcome.out);
  CHECK(outcome.alarms() == "nothing");
  CHECK(outcome.summary("not_analyzed") == 0);
}

void write_tables() {
  write_file("schema.sql", std::string(kSchema) +
                               "CREATE TABLE d.batch (id INT64, ts TIMESTAMP);\nCREATE TABLE d.log (id "
                               "INT64, ts TIMESTAMP) PARTITION BY DATE(ts);");
}

void write_dbt_project() {
  write_file("dbt_project.yml", "name: p\n");
  write_file("prunelint.toml", "[tables.\"d.t\"]\npartition_by = \"day\"\n");
}

TEST_CASE("advice: a variable where no edit can declare one") {
  const Sandbox sandbox;
  write_tables();
  write_file("q.sql", "UPDATE d.t SET id = @@row_count WHERE day = (SELECT MAX(DATE(ts)) FROM d.batch)");
  const Snippet snippet = snippet_for("subquery-bound");
  expect_clean("q.sql", snippet.code + "UPDATE d.t SET id = @@row_count WHERE " + snippet.change);
}

TEST_CASE("advice: an array in place of a list of timestamps") {
  const Sandbox sandbox;
  write_tables();
  write_file("q.sql", "DELETE d.log WHERE ts IN (SELECT MAX(ts) FROM d.batch GROUP BY id)");
  const Snippet snippet = snippet_for("subquery-bound");
  expect_clean("q.sql", snippet.code + "DELETE d.log WHERE " + snippet.change);
}

TEST_CASE("advice: an overwrite in place of a sync") {
  const Sandbox sandbox;
  write_tables();
  const std::string head = "MERGE d.t t USING (SELECT id, day FROM x.s WHERE day >= @day) s ";
  const std::string sync = head +
                           "ON t.id = s.id AND t.day = s.day WHEN MATCHED AND s.id > @@row_count THEN DELETE "
                           "WHEN NOT MATCHED THEN INSERT ROW WHEN NOT "
                           "MATCHED BY SOURCE AND t.day >= @day THEN ";
  write_file("q.sql", sync + "UPDATE SET id = 0");
  CHECK_FALSE(contains(check("").out, "ON FALSE"));
  write_file("q.sql", sync + "DELETE");
  expect_clean("q.sql", head + filled_in(snippet_for("by-source-scan").code, "<start>", "@day"));
}

TEST_CASE("advice: a new layout") {
  const Sandbox sandbox;
  write_tables();
  write_file("q.sql", "MERGE d.batch t USING x.s s ON t.id = s.id WHEN MATCHED THEN DELETE");
  const std::string create =
      filled_in(filled_in(snippet_for("unpartitioned-target").code, "<new table>", "d.u"), "<key>", "id");
  write_file("create.sql", filled_in(create, "<date>", "DATE(ts)"));
  expect_clean("q.sql", filled_in(read_file("q.sql"), "d.batch", "d.u"));
}

TEST_CASE("advice: an incremental load in place of a rebuild") {
  const Sandbox sandbox;
  write_tables();
  const std::string table =
      "TABLE d.days (day DATE, n INT64) PARTITION BY day OPTIONS (require_partition_filter = TRUE)";
  write_file(
      "q.sql",
      "CREATE OR REPLACE " + table +
          " AS SELECT DATE(ts, 'Asia/Seoul') AS day, COUNT(*) AS n FROM d.log GROUP BY 1 HAVING n > @least");
  const Snippet snippet = snippet_for("full-reload");
  CHECK(contains(snippet.code, "ts >= TIMESTAMP(resume_from, 'Asia/Seoul')"));
  write_file("days.sql", "CREATE " + table);
  expect_clean("q.sql", snippet.code);
}

TEST_CASE("advice: a value from run_query") {
  const Sandbox sandbox;
  write_dbt_project();
  const std::string model = "{{ config(materialized='incremental', pre_hook='truncate table x.s') }}\n";
  write_file(
      "models/m.sql",
      model + "with m as (select max(day) as d from x.s) select id from d.t where day = (select d from m)");
  CHECK_FALSE(contains(check("").out, "run_query"));
  write_file("models/m.sql", model + "select id from d.t where day = (select max(day) from x.s)");
  const Snippet snippet = snippet_for("subquery-bound");
  expect_clean("models/m.sql", model + snippet.code + "select id from d.t where " + snippet.change);
}

TEST_CASE("advice: a variable in the header") {
  const Sandbox sandbox;
  write_dbt_project();
  const std::string config =
      "{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}\n";
  const std::string query = "select id, day from x.s";
  write_file(
      "models/m.sql",
      config +
          "{{ config(incremental_predicates=['DBT_INTERNAL_DEST.day >= (select min(day) from x.s)']) }}\n" +
          query);
  expect_clean("models/m.sql", config + snippet_for("subquery-bound").code + query);
}

TEST_CASE("advice: a variable in pre_operations") {
  const Sandbox sandbox;
  write_file("workflow_settings.yaml", "defaultProject: p\ndefaultDataset: d\n");
  write_file("prunelint.toml", "[tables.\"d.t\"]\npartition_by = \"day\"\n");
  const std::string config = "config { type: \"incremental\", onSchemaChange: \"FAIL\" }\n";
  write_file("definitions/m.sqlx",
             config + "select id, day from d.t where day > (select max(day) from ${self()})");
  const Snippet snippet = snippet_for("subquery-bound");
  CHECK(contains(check("").out, "drop `onSchemaChange`"));
  expect_clean("definitions/m.sqlx",
               "config { type: \"incremental\" }\n" +
                   filled_in(snippet.code, "<the first value to load>", "date '2020-01-01'") +
                   "select id, day from d.t where " + snippet.change);
}

}  // namespace

}  // namespace prunelint::testing
