// `check --base`, with real git.
#include <doctest/doctest.h>

#include <filesystem>

#include "support/repository.h"
#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

constexpr const char* kRidesModel =
    "{{ config(materialized='incremental', incremental_strategy='insert_overwrite',\n"
    "  partition_by={'field': 'day'},\n"
    "  cluster_by=none) }}\n"
    "select id, day from raw.rides\n"
    "{% if is_incremental() %} where day >= current_date() - 30 {% endif %}\n";

// It has one old warning, in `wasteful`.
void commit_project() {
  write_file("dbt/dbt_project.yml", "name: bikes\n");
  write_file("dbt/models/rides.sql", kRidesModel);
  write_file("dbt/models/recent.sql", "{{ config(materialized='view') }} select * from {{ ref('rides') }}");
  write_file(
      "dbt/models/today.sql",
      "{{ config(materialized='table') }} select * from {{ ref('recent') }} where day = current_date()");
  write_file("dbt/models/old/wasteful.sql",
             "{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}\n"
             "select id, day from raw.docks where day >= current_date() - 3");
  git("init -q -b main");
  git("add -A");
  git("commit -qm first");
}

TEST_CASE("--base passes a comment, a reformatting, one more day, a move and a rename") {
  const Sandbox sandbox;
  commit_project();
  REQUIRE(check(".").alarms() == "unbounded-merge");
  CHECK(check("--base HEAD").status == 0);
  change("dbt/models/old/wasteful.sql", "select id, day", "-- Docks.\nSELECT\n  id,\n  day");
  change("dbt/models/rides.sql", "30", "31");
  CHECK(check("--base HEAD").status == 0);
  std::filesystem::rename("dbt/models/old", "dbt/models/new");
  CHECK(check("--base HEAD").status == 0);
  std::filesystem::rename("dbt/models/new/wasteful.sql", "dbt/models/new/docks.sql");
  CHECK(check("--base HEAD dbt/models/new/docks.sql").status == 0);
  std::filesystem::rename("dbt", "transform");
  CHECK(check("--base HEAD transform").status == 0);
  write_file("transform/models/copy.sql", read_file("transform/models/new/docks.sql"));
  CHECK(check("--base HEAD").alarms() == "unbounded-merge");
}

TEST_CASE("--base fails at the line that makes a load read much more") {
  const Sandbox sandbox;
  commit_project();
  std::string says;
  std::string place;
  SUBCASE("a window") {
    change("dbt/models/rides.sql", "30", "3000");
    says = "now reads 3000 days of `rides`, where it read 30 days";
    place = "5:1";
  }
  SUBCASE("a rebuild") {
    change("dbt/models/rides.sql", "'incremental', incremental_strategy='insert_overwrite'", "'table'");
    says = "is now rebuilt";
    place = "1:1";
  }
  SUBCASE("a layout, whose reader is not named and reads through a view") {
    change("dbt/models/rides.sql", "'field': 'day'",
           "'field': 'id', 'data_type': 'int64', 'range': {'start': 0, 'end': 9, 'interval': 1}");
    says = "`today`";
    place = "2:3";
  }
  const std::string index = read_file(".git/index");
  std::filesystem::current_path("dbt");
  const std::string command = "--base HEAD models/rides.sql --select cost-regression";
  const Outcome outcome = check(command);
  REQUIRE(outcome.alarms() == "cost-regression");
  CHECK(contains(outcome.findings()[0].message, says));
  CHECK(outcome.findings()[0].path + ":" + outcome.findings()[0].place == "models/rides.sql:" + place);
  CHECK(read_file("../.git/index") == index);
  change("models/rides.sql", "select", "-- prunelint: ignore cost-regression -- a backfill\nselect");
  CHECK(check(command).findings().empty());
}

TEST_CASE("--base takes a folder, prices a lost layout, and tells a reviewer of improvements too") {
  const Sandbox sandbox;
  const std::string sizes =
      "catalog = [\"schema.sql\"]\n[tables.\"d.t\"]\nbytes = \"4 TB\"\npartitions = 400\n";
  for (const std::string folder : {"old/", "new/"}) {
    write_file(folder + "prunelint.toml", sizes);
    write_file(folder + "schema.sql", kSchema);
    write_file(folder + "load.sql", "DELETE d.t WHERE day = CURRENT_DATE();");
  }
  change("new/schema.sql", " PARTITION BY day", "");
  const Outcome outcome = check("new --base old --select cost-regression");
  REQUIRE(outcome.alarms() == "cost-regression");
  CHECK(outcome.findings()[0].path == "new/schema.sql");
  CHECK(contains(outcome.findings()[0].message, "a month"));
  const Outcome reversed = run("check old --base new --format markdown");
  CHECK(reversed.status == 0);
  CHECK(contains(reversed.out, "This change saves about $"));
  CHECK(contains(reversed.out, "`its own table: pruned, day"));
}

TEST_CASE(
    "--base works before the first commit and in a linked worktree, and says what a shallow clone lacks") {
  const Sandbox sandbox;
  write_file("a/load.sql", std::string(kSchema) + "DELETE d.t WHERE id = 1;");
  git("-C a init -q -b main");
  CHECK(check("a --base HEAD").alarms() == "unbounded-delete");
  git("-C a add -A");
  git("-C a commit -qm first");
  git("-C a worktree add ../linked");
  write_file("linked/more.sql", "UPDATE d.t SET id = 2 WHERE id = 1;");
  write_file("a/load.sql", kSchema);
  git("-C a commit -qam second");
  CHECK(check("linked --base main...").alarms() == "unbounded-update");
  CHECK(check("linked --base main").alarms() == "unbounded-delete, unbounded-update");
  CHECK(contains(run("check a --base nothing").err, "no such revision"));
  git("clone -q --depth 1 --no-local a shallow");
  const Outcome outcome = run("check shallow --base HEAD~1");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "git fetch --unshallow"));
}

TEST_CASE("a baseline follows a model that has moved") {
  const Sandbox sandbox;
  commit_project();
  REQUIRE(run("check --write-baseline known.json").status == 0);
  std::filesystem::rename("dbt/models/old", "dbt/models/new");
  const Outcome outcome = check("--baseline known.json");
  CHECK(outcome.status == 0);
  CHECK(outcome.summary("baseline_gone") == 0);
}

}  // namespace
}  // namespace prunelint::testing
