// The ways in which a Dataform project reaches a run. corpus/dataform has the cases of what is found in it.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const std::string kBoth = "broken-partition-filter, unbounded-merge";

void copy_dataform_project(const std::string& folder = ".") {
  fs::copy(PRUNELINT_ROOT "/corpus/bikes_dataform", folder, fs::copy_options::recursive);
}

TEST_CASE("a file finds its Dataform project, and a shared file stands for what it affects") {
  const Sandbox sandbox;
  copy_dataform_project();
  for (const char* paths : {".", "definitions", "workflow_settings.yaml"})
    CHECK(check(paths).alarms() == kBoth);
  CHECK(check("includes/lookback.js").alarms() == "unbounded-merge");
  const Outcome one = check("definitions/rides.sqlx");
  CHECK(one.alarms() == "unbounded-merge");
  CHECK(json::parse(one.out).at("findings").at(0).at("model") == "rides");
  CHECK(check("- --stdin-filename definitions/new/copy.sqlx", read_file("definitions/rides.sqlx")).alarms() ==
        "unbounded-merge");
}

TEST_CASE("a compiled graph is enough alone, and its errors are shown") {
  const Sandbox sandbox;
  const json table = {{"type", "incremental"},
                      {"target", {{"schema", "d"}, {"name", "rides"}}},
                      {"fileName", "definitions/rides.js"},
                      {"uniqueKey", {"id"}},
                      {"bigquery", {{"partitionBy", "day"}, {"updatePartitionFilter", "day >= first_day"}}},
                      {"query", "select id, day from raw.rides"},
                      {"incrementalQuery", "select id, day from raw.rides where day >= first_day - 1"},
                      {"incrementalPreOps", {"declare first_day default current_date()"}}};
  const json error = {{"fileName", "definitions/broken.sqlx"}, {"message", "no such ref"}};
  write_file("graph.json",
             json({{"tables", {table}}, {"graphErrors", {{"compilationErrors", {error}}}}}).dump());
  const std::vector<Reported> findings = check("graph.json").findings();
  REQUIRE(findings.size() == 2);
  CHECK(contains(findings[0].message, "no such ref"));
  CHECK(findings[1].rule == "bound-narrower-than-source");
  CHECK(findings[1].path == "definitions/rides.js");
  CHECK(findings[1].safety == "manual");
}

TEST_CASE("a link does not lead a script out of its project") {
  const Sandbox sandbox;
  copy_dataform_project("project");
  write_file("outside/secret.js", "throw new Error('was read');");
  fs::create_symlink("../../outside/secret.js", "project/includes/linked.js");
  fs::create_directory_symlink("../outside", "project/node_modules");
  write_file("project/definitions/probe.js", "require('secret');");
  const Outcome outcome = check("project");
  CHECK(outcome.alarms() == kBoth);
  CHECK(outcome.summary("not_analyzed") == 2);
  CHECK(contains(outcome.out, "leads out of the project"));
  CHECK_FALSE(contains(outcome.out, "was read"));
}

TEST_CASE("a script that never ends costs only itself") {
  const Sandbox sandbox;
  copy_dataform_project();
  write_file("definitions/endless.js", "while (true) { try { for (;;); } catch {} }");
  const Outcome outcome = check(".");
  CHECK(outcome.alarms() == kBoth);
  CHECK(contains(outcome.out, "past the limit of 2000 ms"));
}

TEST_CASE("a Dataform project saved on Windows gives the same result, and keeps its line ends") {
  const Sandbox sandbox;
  copy_dataform_project();
  for (const auto& entry : fs::recursive_directory_iterator(".")) {
    if (!entry.is_regular_file()) continue;
    std::string text = "\xEF\xBB\xBF";
    for (const std::string& line : split(read_file(entry.path()), '\n')) text += line + "\r\n";
    write_file(entry.path(), text);
  }
  CHECK(check(".").alarms() == kBoth);
  CHECK(check(". --fix --unsafe-fixes").alarms() == "nothing");
  CHECK(contains(read_file("definitions/rides.sqlx"),
                 "\"ride_day\",\r\n    updatePartitionFilter: `ride_day >= date_sub(current_date(), interval "
                 "${lookback.days} day)`\r\n"));
}

}  // namespace
}  // namespace prunelint::testing
