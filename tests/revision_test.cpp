// What `--base` takes for unchanged, with real git. Each test brings a fault that must not pass.
#include <doctest/doctest.h>

#include <filesystem>

#include "support/repository.h"
#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBoundedDelete = "DELETE d.t WHERE day = CURRENT_DATE();";
constexpr const char* kLooseDelete = "DELETE d.t WHERE id = 1;";
constexpr const char* kLayout = "[tables.\"d.t\"]\npartition_by = \"day\"\n";

bool fails_on_the_delete(const std::string& arguments) {
  return contains(check(arguments).alarms(), "unbounded-delete");
}

TEST_CASE("--base takes for new what git does not list") {
  const Sandbox sandbox;
  write_file("prunelint.toml", kLayout);
  write_file(".gitignore", "target\n");
  write_file("old.sql", "UPDATE d.t SET id = 2 WHERE id = 1;");
  commit_all();
  REQUIRE(check("--base HEAD").status == 0);
  SUBCASE("ignored build output") {
    write_file("target/run/load.sql", kLooseDelete);
    CHECK(fails_on_the_delete("target/run --base HEAD"));
    CHECK(contains(check("target/run --base HEAD").err, "counts as new"));
  }
  SUBCASE("a file that only this clone excludes") {
    write_file(".git/info/exclude", "mine.sql\n");
    write_file("mine.sql", kLooseDelete);
    CHECK(check("--base HEAD").alarms() == "unbounded-delete");
  }
  SUBCASE("a nested repository") {
    write_file("inner/load.sql", kLooseDelete);
    commit_all("inner");
    CHECK(check("--base HEAD").alarms() == "unbounded-delete");
  }
}

TEST_CASE("--base looks at a file that git is told to leave alone") {
  const Sandbox sandbox;
  write_file("prunelint.toml", kLayout);
  write_file("load.sql", kBoundedDelete);
  commit_all();
  SUBCASE("assume-unchanged") { git("update-index --assume-unchanged load.sql"); }
  SUBCASE("skip-worktree") { git("update-index --skip-worktree load.sql"); }
  CHECK(check("--base HEAD").status == 0);
  write_file("load.sql", kLooseDelete);
  CHECK(fails_on_the_delete("--base HEAD"));
}

TEST_CASE("--base compares a submodule with the commit that the base has of it") {
  const Sandbox sandbox;
  write_file("shared/load.sql", kBoundedDelete);
  write_file("shared/old.sql", "UPDATE d.t SET id = 2 WHERE id = 1;");
  commit_all("shared");
  write_file("main/prunelint.toml", kLayout);
  commit_all("main");
  git("-C main submodule add ../shared shared");
  git("-C main commit -qm add");
  CHECK(check("main --base HEAD").status == 0);
  write_file("main/shared/load.sql", kLooseDelete);
  git("-C main/shared commit -qam worse");
  CHECK(check("main --base HEAD --ignore cost-regression").alarms() == "unbounded-delete");
}

TEST_CASE("--base follows links") {
  const Sandbox sandbox;
  write_file("prunelint.toml", kLayout);
  write_file("texts/good.txt", kBoundedDelete);
  write_file("texts/bad.txt", kLooseDelete);
  fs::create_symlink("texts/good.txt", "load.sql");
  commit_all();
  REQUIRE(check("--base HEAD").status == 0);
  SUBCASE("to a file of any extension") { write_file("texts/good.txt", kLooseDelete); }
  SUBCASE("that lead elsewhere now") {
    fs::remove("load.sql");
    fs::create_symlink("texts/bad.txt", "load.sql");
  }
  CHECK(fails_on_the_delete("--base HEAD"));
}

TEST_CASE("--base sees a change to a local package, and none in one that is installed") {
  const Sandbox sandbox;
  write_file(".gitignore", "dbt_packages\n");
  write_file("dbt/dbt_project.yml", "name: bikes\n");
  write_file(
      "dbt/models/rides.sql",
      "{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by={'field': "
      "'day'}) }}\n"
      "select id, day from raw.rides where day >= current_date() - {{ tools.days() }} - {{ hub.more() }}");
  write_file("tools/dbt_project.yml", "name: tools\n");
  write_file("tools/macros/days.sql", "{% macro days() %}3{% endmacro %}");
  write_file("dbt/dbt_packages/hub/dbt_project.yml", "name: hub\n");
  write_file("dbt/dbt_packages/hub/macros/more.sql", "{% macro more() %}1{% endmacro %}");
  fs::create_directory_symlink("../../tools", "dbt/dbt_packages/tools");
  commit_all();
  CHECK(check("dbt --base HEAD").status == 0);
  change("tools/macros/days.sql", "3", "3000");
  CHECK(check("dbt --base HEAD").alarms() == "cost-regression");
}

TEST_CASE(
    "--base does not take an installed package for the base's once its version, or its original, has "
    "changed") {
  const Sandbox sandbox;
  write_file(".gitignore", "dbt_packages\n");
  write_file("dbt/prunelint.toml", kLayout);
  write_file("dbt/dbt_project.yml", "name: bikes\n");
  write_file("dbt/packages.yml", "packages: [{package: hub/tools, version: 1.0.0}]\n");
  write_file("dbt/models/rides.sql",
             "{{ config(materialized='table', pre_hook='{{ tools.purge() }}') }} select 1 as id");
  write_file("tools/macros/purge.sql", "");
  write_file("dbt/dbt_packages/tools/dbt_project.yml", "name: tools\n");
  write_file("dbt/dbt_packages/tools/macros/purge.sql",
             std::string("{% macro purge() %}") + kLooseDelete + "{% endmacro %}");
  commit_all();
  CHECK(check("dbt --base HEAD").findings().empty());
  SUBCASE("its version") { change("dbt/packages.yml", "1.0.0", "2.0.0"); }
  SUBCASE("its original") { write_file("tools/macros/purge.sql", "{# New. #}"); }
  CHECK(contains(check("dbt --base HEAD").out, "the base could not be analysed here"));
}

TEST_CASE("--base checks the file that includes a changed one") {
  const Sandbox sandbox;
  write_file("prunelint.toml", kLayout);
  write_file("purge.sql", "DELETE d.t WHERE {% include 'recent.sql' %};");
  write_file("recent.sql", "day = CURRENT_DATE()");
  commit_all();
  write_file("recent.sql", "id = 1");
  CHECK(fails_on_the_delete("recent.sql --base HEAD"));
}

TEST_CASE("--base is not fooled by a tag that is named like a branch, nor by links to today's files") {
  const Sandbox sandbox;
  write_file("new/prunelint.toml", kLayout);
  write_file("new/purge.sql", kLooseDelete);
  fs::create_directory("old");
  fs::create_symlink("../new/purge.sql", "old/purge.sql");
  CHECK(fails_on_the_delete("new --base old"));
  commit_all();
  git("branch stable");
  write_file("new/more.sql", kLooseDelete);
  commit_all();
  git("tag stable");
  CHECK(contains(check("new --base stable").err, "both a branch and a tag"));
}

TEST_CASE("--base stops where it cannot tell what is meant") {
  const Sandbox sandbox;
  write_file("repo/main/load.sql", kLooseDelete);
  write_file("repo/other.sql", kLooseDelete);
  write_file("beside/load.sql", kLooseDelete);
  commit_all("repo");
  fs::current_path("repo");
  CHECK(contains(run("check --base main").err, "both a revision and a folder"));
  CHECK(contains(run("check main --base ./main").err, "compared with itself"));
  CHECK(contains(run("check . ../beside --base HEAD").err, "lies outside"));
  CHECK(run("check --base main^0").status == 0);
}

TEST_CASE("--base takes a compiled Dataform graph") {
  const Sandbox sandbox;
  const std::string graph =
      R"({"tables": [{"type": "incremental", "fileName": "definitions/m.sqlx", "uniqueKey": ["id"],
    "target": {"database": "p", "schema": "d", "name": "m"}, "bigquery": {"partitionBy": "day"}, "query": "select id, day from raw.r",
    "incrementalQuery": "select id, day from raw.r where day >= current_date() - 3"}], "projectConfig": {}})";
  write_file("old.json", graph);
  write_file("new.json", graph);
  CHECK(check("new.json --base old.json").status == 0);
  change("old.json", R"("day"})", R"("day", "updatePartitionFilter": "day >= current_date() - 3"})");
  CHECK(contains(check("new.json --base old.json").alarms(), "unbounded-merge"));
  write_file("old.json", "{");
  CHECK(check("new.json --base old.json").status == 2);
}

TEST_CASE("a broken base does not block the change that mends it") {
  const Sandbox sandbox;
  SUBCASE("a catalog") {
    write_file("prunelint.toml", "catalog = ['schema.sql']");
    write_file("schema.sql", "CRATE TABLE d.t (id INT64, day DATE) PARTITION BY day;");
    write_file("load.sql", kLooseDelete);
    commit_all();
    write_file("schema.sql", kSchema);
  }
  SUBCASE("a macro that hid an old fault") {
    write_file("dbt_project.yml", "name: p\n");
    write_file("macros/rows.sql",
               "{% macro rows() %}selec id, day from raw.r where day >= current_date() - 3{% endmacro");
    write_file("models/m.sql",
               "{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}{{ "
               "rows() }}");
    commit_all();
    write_file("macros/rows.sql",
               "{% macro rows() %}select id, day from raw.r where day >= current_date() - 3{% endmacro %}");
  }
  REQUIRE(check(".").status == 1);
  CHECK(check("--base HEAD").status == 0);
}

}  // namespace
}  // namespace prunelint::testing
