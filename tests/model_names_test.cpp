// A model's name in the place of a path.
#include <doctest/doctest.h>

#include "support/repository.h"
#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

void write_dbt_project(const std::string& folder) {
  write_file(folder + "dbt_project.yml", "name: bikes\n");
  write_file(folder + "models/marts/rides.sql",
             "{{ config(materialized='incremental', incremental_strategy='append') }} select 1 as id");
  write_file(folder + "models/docks.sql", "select 1 as id");
}

TEST_CASE("the name of a dbt model stands for its file") {
  const Sandbox sandbox;
  write_dbt_project("bikes/");
  write_file("bikes/models/old/rides.sql", "{{ config(enabled=false) }} select 1 as id");
  CHECK(check("rides").findings().at(0).path == "bikes/models/marts/rides.sql");
  CHECK(check("docks").status == 0);
  CHECK(run("explain rides").out == run("explain bikes/models/marts/rides.sql").out);
  CHECK(run("probe rides").status == 0);
  commit_all();
  CHECK(run("check rides --base HEAD").status == 0);
  std::filesystem::current_path("bikes/models");
  CHECK(check("rides").out == check("marts/rides.sql").out);
  // A file or a folder of that name comes first.
  write_file("rides/other.sql", "select 1");
  CHECK(check("rides").status == 0);
}

TEST_CASE("the name of a Dataform action stands for its file") {
  const Sandbox sandbox;
  write_file("workflow_settings.yaml", "defaultProject: p\ndefaultDataset: d\nnamePrefix: dev\n");
  write_file("definitions/a.sqlx",
             "config { type: 'incremental', name: 'rides', uniqueKey: 'id' }\nselect 1 as id");
  write_file("definitions/docks.sqlx", "config { type: 'table' tags: [] }\nselect 1 as id");
  for (const char* name : {"rides", "dev_rides", "d.dev_rides"})
    CHECK(check(name).findings().at(0).path == "definitions/a.sqlx");
  CHECK(check("docks").alarms() == "syntax-error");
  CHECK(run("check a").status == 2);
}

TEST_CASE("a name that fits no model, or several, is an error") {
  const Sandbox sandbox;
  write_dbt_project("north/");
  write_dbt_project("south/");
  const Outcome unknown = run("check trips");
  CHECK(unknown.status == 2);
  CHECK(contains(unknown.err, "no model or action of that name"));
  const Outcome ambiguous = run("check rides");
  CHECK(ambiguous.status == 2);
  CHECK(contains(ambiguous.err, "north/models/marts/rides.sql, south/models/marts/rides.sql"));
}

}  // namespace
}  // namespace prunelint::testing
