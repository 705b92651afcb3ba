// What a run may show and write, and what it says when it could not do all of its work.
#include <doctest/doctest.h>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/sandbox.h"

#include <sys/stat.h>
#include <unistd.h>
#include <csignal>

#include "workspace/replacement.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;

const std::string& fixable_script() {
  static const std::string kScript =
      std::string(kSchema) + "DELETE d.t WHERE FORMAT_DATE('%Y%m', day) = '202603';\n";
  return kScript;
}

TEST_CASE("a link that leads out is neither shown nor written through, unless it is named") {
  const Sandbox sandbox;
  write_file("outside/secret.sql", fixable_script());
  fs::create_directories("repo/.git");
  fs::create_symlink("../outside/secret.sql", "repo/file.sql");
  fs::create_directory_symlink("../outside", "repo/folder");
  const Outcome fenced = check("repo --fix");
  CHECK(fenced.alarms() == "nothing");
  CHECK(fenced.findings().size() == 2);
  CHECK(contains(fenced.out, "leads out of the repository"));
  CHECK(read_file("outside/secret.sql") == fixable_script());
  CHECK(check("repo/file.sql").alarms() == "wrapped-partition-column");
  CHECK(check("repo/folder").alarms() == "wrapped-partition-column");
}

TEST_CASE("a link may leave the checked folder for another part of its repository") {
  const Sandbox sandbox;
  write_file("repo/shared/a.sql", fixable_script());
  fs::create_directories("repo/jobs");
  fs::create_symlink("../shared/a.sql", "repo/jobs/a.sql");
  CHECK(check("repo/jobs").alarms() == "nothing");
  fs::create_directories("repo/.git");
  CHECK(check("repo/jobs").alarms() == "wrapped-partition-column");
}

TEST_CASE("a dbt package that is linked in is read, and a linked macro file is not") {
  const Sandbox sandbox;
  write_file("tools/dbt_project.yml", "name: tools");
  write_file("tools/macros/m.sql", "{% macro since() %}current_date() - 3{% endmacro %}");
  write_file("secret.sql", "{% macro hidden( canary %}");
  write_file("shop/dbt_project.yml", "name: shop");
  write_file("shop/models/m.sql",
             "{{ config(materialized='incremental') }} select id, day from raw.t where day >= {{ "
             "tools.since() }}{{ hidden() if false }}");
  fs::create_directories("shop/dbt_packages");
  fs::create_directories("shop/macros");
  fs::create_directory_symlink("../../tools", "shop/dbt_packages/tools");
  fs::create_symlink("../../secret.sql", "shop/macros/secret.sql");
  CHECK(check("shop").alarms() == "overlapping-append");
  CHECK_FALSE(contains(run("check shop -v").out, "canary"));
}

TEST_CASE("the environment reaches no output through config") {
  const Sandbox sandbox;
  setenv("PRUNELINT_TEST_SECRET", "canary", 1);  // NOLINT(concurrency-mt-unsafe): the test has one thread
  write_file("dbt_project.yml", "name: shop");
  write_file("models/reader.sql",
             "{{ config(materialized='incremental', unique_key='id') }} select * from {{ ref('m') }}");
  for (const std::string key :
       {"cluster_by", "unique_key", "partition_by", "partitions", "incremental_strategy", "materialized",
        "batch_size", "alias", "sql_header", "event_time", "incremental_predicates"}) {
    write_file("models/m.sql", "{{ config(materialized='incremental') }}{{ config(" + key +
                                   "=env_var('PRUNELINT_TEST_SECRET')) }} select 1 as id, {{ "
                                   "model.config.materialized }} from raw.t");
    INFO(key);
    CHECK_FALSE(contains(run("explain .").out + run("check . -v --strict").out, "canary"));
  }
}

TEST_CASE("a fix keeps the mode and the owner, and warns where it parts a hard link") {
  const Sandbox sandbox;
  write_file("a.sql", fixable_script());
  fs::permissions("a.sql", fs::perms::owner_all);
  const uid_t owner = chown("a.sql", 1234, 1234) == 0 ? 1234 : getuid();
  fs::create_hard_link("a.sql", "other.txt");
  CHECK(contains(run("check a.sql --fix").err, "a.sql: it was a hard link"));
  struct stat after{};
  REQUIRE(stat("a.sql", &after) == 0);
  CHECK(after.st_uid == owner);
  CHECK(fs::status("a.sql").permissions() == fs::perms::owner_all);
  CHECK(read_file("a.sql") != read_file("other.txt"));
}

TEST_CASE("every format says what a fix has changed") {
  const Sandbox sandbox;
  for (const std::string format : {"text", "concise", "markdown", "github", "junit", "text --statistics"}) {
    write_file("a.sql", fixable_script());
    const Outcome outcome = run("check a.sql --fix --format " + format);
    CHECK(contains(outcome.out + outcome.err, "Fixed 1 finding. Changed a.sql."));
  }
}

TEST_CASE("Ctrl-C waits until a file is whole and its draft is gone") {
  const Sandbox sandbox;
  static bool was_whole = false;
  const auto previous =
      std::signal(SIGINT, [](int /*number*/) { was_whole = access("new.json", F_OK) == 0; });
  replace_files({{"new.json", std::nullopt, "{}"}}, [](const Replacement& /*file*/) {
    return !fs::exists("new.json") && std::raise(SIGINT) == 0;
  });
  static_cast<void>(std::signal(SIGINT, previous));
  CHECK(was_whole);
  CHECK(std::distance(fs::directory_iterator("."), {}) == 1);
}

TEST_CASE("a run that could not read a file passes in no format") {
  const Sandbox sandbox;
  write_file("a.sql", "SELECT 1;");
  const auto report = [](const std::string& format) {
    return run("check a.sql gone.sql --format " + format).out;
  };
  for (const char* format : {"text", "concise", "markdown", "junit"})
    CHECK_FALSE(contains(report(format), "no findings"));
  CHECK(contains(report("markdown"), "gone.sql"));
  CHECK(contains(report("junit"), "<error message=\"gone.sql"));
  CHECK(nlohmann::json::parse(report("sarif"))["runs"][0]["invocations"][0]["executionSuccessful"] == false);
}

TEST_CASE("SARIF has what GitHub requires") {
  const Sandbox sandbox;
  write_file("a.sql", fixable_script());
  const nlohmann::json log = nlohmann::json::parse(run("check a.sql --format sarif").out)["runs"][0];
  CHECK(log["results"][0]["partialFingerprints"].contains("primaryLocationLineHash"));
  for (const char* key : {"shortDescription", "fullDescription", "help"})
    CHECK(log["tool"]["driver"]["rules"][0][key].contains("text"));
}

TEST_CASE("a command of Azure's logs stays text") {
  const Outcome outcome =
      run("check -", std::string(kSchema) + "DELETE d.t WHERE CAST(id AS STRING) = '###VSO[task.debug]';");
  CHECK(contains(outcome.out, "##VSO\u2045task"));
}

TEST_CASE("input that would take the stack, the memory or the day is refused") {
  const Sandbox sandbox;
  SUBCASE("a key of many parts") {
    write_file("prunelint.toml", "\n" + repeated("'a,'.", 200'000) + "a = 1");
    CHECK(contains(run("check .").err, "prunelint.toml:2: this key is past the limit of 64 parts"));
  }
  SUBCASE("a join of characters") {
    CHECK(
        contains(check("-", "{% set s = 'x' * 500000 %}SELECT '{{ s | join(',') }}'").out, "past the limit"));
  }
  SUBCASE("endless actions") {
    write_file("workflow_settings.yaml", "defaultProject: p\ndefaultDataset: d\n");
    write_file("definitions/a.js",
               "for (let n = 0; n < 500; ++n) publish('t' + n).query(() => 'x'.repeat(2 ** 29));");
    CHECK(contains(check(".").out, "past the limit of 5 files that never finish"));
  }
}

}  // namespace
}  // namespace prunelint::testing
