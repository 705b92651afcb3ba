#include <doctest/doctest.h>

#include <algorithm>

#include "data/json.h"
#include "support/sandbox.h"
#include "text/format.h"

namespace prunelint::testing {
namespace {

// "a>b b>c!", where ! marks a full scan.
std::string edges_of(const std::string& arguments, const std::string& input = "") {
  const auto document = parse_json(run("graph --format json " + arguments, input).out, "output");
  Strings edges;
  for (const DataNode* edge : document->root()["edges"].items)
    edges.push_back(formatted("{}>{}{}", (*edge)["from"].text, (*edge)["to"].text,
                              (*edge)["full_scan"].truth ? "!" : ""));
  std::ranges::sort(edges);
  std::string text;
  for (const std::string& edge : edges) text.append(text.empty() ? "" : " ").append(edge);
  return text;
}

TEST_CASE("the graph has an edge for each table that feeds another") {
  const Sandbox sandbox;
  const std::string schema = kSchema;
  CHECK(edges_of("-", schema + "INSERT d.u SELECT * FROM d.t") == "d.t>d.u!");
  CHECK(edges_of("-", schema + "INSERT d.u SELECT * FROM d.t WHERE day = @day") == "d.t>d.u");
  CHECK(edges_of("-", schema + "INSERT d.t WITH c AS (SELECT * FROM d.s) SELECT * FROM c WHERE day > (SELECT "
                               "MAX(day) FROM d.t)") == "d.s>d.t");
  CHECK(edges_of("-",
                 "CREATE TEMP TABLE x AS SELECT * FROM d.a; CREATE TEMP TABLE y AS SELECT * FROM x; INSERT "
                 "d.b SELECT * FROM y") == "d.a>d.b");
  CHECK(edges_of("-", schema + "CREATE VIEW d.v AS SELECT * FROM d.t; INSERT d.u SELECT * FROM d.v") ==
        "d.t>d.v d.v>d.u!");
  CHECK(edges_of("-", "CREATE TABLE d.b CLONE d.a; CREATE TABLE d.c LIKE d.a; SELECT * FROM d.b") ==
        "d.a>d.b");
  CHECK(edges_of("-", "INSERT p.d.b SELECT * FROM d.a; INSERT d.c SELECT * FROM d.b") ==
        "d.a>p.d.b p.d.b>d.c");
  CHECK(edges_of("-", "INSERT p.d.b SELECT * FROM q.d.b; INSERT d.c SELECT * FROM d.b") ==
        "d.b>d.c q.d.b>p.d.b");
  CHECK(edges_of("-",
                 "CREATE PROCEDURE d.copy(name STRING) BEGIN EXECUTE IMMEDIATE 'INSERT d.b SELECT * FROM ' "
                 "|| name; END; CALL d.copy('d.a')") == "d.a>d.b {name}>d.b");
  CHECK(edges_of("-",
                 "CREATE TEMP TABLE x AS SELECT * FROM d.a; INSERT d.b SELECT * FROM x; CREATE OR REPLACE "
                 "TEMP TABLE x AS SELECT * FROM d.b; INSERT d.c SELECT * FROM x") == "d.a>d.b d.b>d.c");
  CHECK(edges_of("-", "INSERT d.a SELECT * FROM prod.d.a") == "prod.d.a>d.a");
  CHECK(edges_of("-", "INSERT d.e_20260301 SELECT * FROM d.a; INSERT d.b SELECT * FROM `d.e_20*`") ==
        "d.a>d.e_* d.e_*>d.b!");
  CHECK(edges_of("-", "ALTER TABLE d.next RENAME TO live; ALTER TABLE d.live RENAME COLUMN a TO b") ==
        "d.next>d.live");
  write_file("view.ddl", "CREATE VIEW d.v AS SELECT * FROM d.a");
  CHECK(edges_of("- --catalog view.ddl", "INSERT d.b SELECT * FROM d.v") == "d.a>d.v d.v>d.b");
}

TEST_CASE("the graph spans SQL, dbt, Dataform and schedules") {
  const Sandbox sandbox;
  write_file("dbt/dbt_project.yml", "name: shop\n");
  write_file("dbt/models/sources.yml", "sources:\n  - name: raw\n    tables: [{name: e}]\n");
  write_file("dbt/models/staged.sql",
             "{{ config(materialized='ephemeral') }} select * from {{ source('raw', 'e') }}");
  write_file("dbt/models/hidden.sql", "{{ missing.union([ref('staged')]) }}");
  write_file("form/workflow_settings.yaml", "defaultProject: p\ndefaultDataset: raw\n");
  write_file("form/definitions/e.sqlx", "config { type: 'table' }\nSELECT * FROM land.e");
  write_file(
      "jobs.json",
      R"([{"dataSourceId": "scheduled_query", "params": {"query": "INSERT land.e SELECT * FROM land.files"}}])");
  write_file("report.sql", "INSERT bi.report SELECT * FROM p.raw.e");
  const std::string edges = edges_of(".");
  for (const char* edge : {"land.files>land.e", "land.e>p.raw.e", "p.raw.e>bi.report", ".staged>", ".hidden"})
    CHECK_MESSAGE(contains(edges, edge), edges);
  CHECK(contains(run("graph").out, "The longest chain has depth 4: land.files -> land.e -> p.raw.e -> "));
}

TEST_CASE("the graph reports cycles, and a chain's depth beside its scheduled span") {
  const Sandbox sandbox;
  const Outcome cycle = run("graph -",
                            "INSERT d.b SELECT * FROM d.z; INSERT d.c SELECT * FROM d.b; INSERT d.b SELECT * "
                            "FROM d.c; INSERT d.a SELECT * FROM d.c");
  CHECK(cycle.status == 0);
  CHECK(contains(
      cycle.out,
      "A cycle: d.b, d.c feed one another.\nThe longest chain has depth 3: d.z -> d.b -> d.c -> d.a\n"));
  CHECK(!contains(run("graph -", "INSERT d.b SELECT * FROM d.a, d.b").out, "cycle"));
  CHECK(contains(run("graph " PRUNELINT_ROOT "/corpus/exports/schedules.json").out,
                 "depth 3, and its 3 schedules span 30 minutes"));
  CHECK(contains(run("graph -", std::string(kSchema) + "DELETE d.t WHERE id = 1").out,
                 "d.t  [its DML is a full scan]"));
}

TEST_CASE("names stay text in a drawing") {
  const Sandbox sandbox;
  const std::string sql = std::string(kSchema) + "INSERT `d.x\"]; <b>%%\x1b` SELECT * FROM d.t";
  const std::string mermaid = run("graph - --format mermaid", sql).out;
  CHECK(mermaid.starts_with("flowchart LR\n  t0[\"d.t\"]\n  t1[\"d.x#34;#93;#59; #60;b#62;#37;#37;"));
  CHECK(contains(mermaid, "t0 -->|full scan| t1"));
  const std::string dot = run("graph - --format dot", sql).out;
  CHECK(contains(dot, R"("d.t" -> "d.x\"]; <b>%%)"));
  CHECK(!contains(mermaid + dot + run("graph -", sql).out, "\x1b"));
}

}  // namespace
}  // namespace prunelint::testing
