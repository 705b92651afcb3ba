// What an edit or an output needs of Python, of Terraform and of the files around them.

#include <doctest/doctest.h>
#include <filesystem>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

namespace fs = std::filesystem;

// Its source ends in `more`.
std::string merge_with(const std::string& more) {
  return "MERGE d.t t USING (SELECT id, day FROM x.s WHERE day >= CURRENT_DATE() - 3 " + more +
         ") s ON t.id = s.id AND t.day = s.day WHEN NOT MATCHED THEN INSERT ROW";
}

std::string grade_in(const std::string& path, const std::string& text) {
  const Sandbox sandbox;
  write_file("schema.sql", kSchema);
  write_file(path, text);
  const std::vector<Reported> findings = check(".").findings();
  REQUIRE(findings.size() == 1);
  return findings[0].safety;
}

std::string grade_in_python(const std::string& code) {
  return grade_in("job.py", "from google.cloud import bigquery\n" + code + "\n");
}

std::string scheduled(const std::string& query) {
  return "resource \"google_bigquery_data_transfer_config\" \"load\" {\n  data_source_id = "
         "\"scheduled_query\"\n  params = {\n    query = " +
         query + "\n  }\n}\n";
}

TEST_CASE("a safe fix rests on no Python name that is bound twice") {
  const std::string send = "\nclient.query(f\"" + merge_with("{more}") + "\")";
  CHECK(grade_in_python("more = ''\nother = 1" + send) == "safe");
  for (const char* again : {"if redo: more = x", "more *= 2", "with open(p) as more: pass",
                            "def f():\n    global more", "print(more := x)", "[1 for more in x]"}) {
    INFO(again);
    CHECK(grade_in_python(std::string("more = ''\n").append(again).append(send)) != "safe");
  }
  const std::string from_dict = "\nclient.query(\"" + merge_with("{m}") + "\".format(m=parts['m']))";
  CHECK(grade_in_python("parts = {'m': ''}" + from_dict) == "safe");
  CHECK(grade_in_python("parts = {'m': ''}\nparts.update(x)" + from_dict) != "safe");
}

TEST_CASE("a safe fix needs a Python string to be sent as it stands") {
  const std::string text = "SQL = \"" + merge_with("") + "\"\n";
  CHECK(grade_in_python(text + "client.query(SQL.strip())") == "safe");
  CHECK(grade_in_python(text + "client.query(SQL.replace('3', days))") == "unsafe");
  CHECK(grade_in_python(text + "client.query(patched(SQL))") == "unsafe");
}

TEST_CASE("a field of Python is copied only if it is a name") {
  const auto with_day = [](const std::string& field) {
    return grade_in_python("client.query(f\"MERGE d.t t USING (SELECT id, day FROM x.s WHERE day = '{" +
                           field +
                           "}') s ON t.id = s.id AND t.day = s.day WHEN NOT MATCHED THEN INSERT ROW\")");
  };
  CHECK(with_day("day") == "safe");
  CHECK(with_day("next(days)") == "manual");
}

TEST_CASE("a statement becomes a script only where its caller may take one") {
  const std::string text = "SQL = \"DELETE FROM d.t WHERE day >= (SELECT MIN(DATE(ts)) FROM x.s)\"\n";
  CHECK(grade_in_python(text + "client.query(SQL)") == "unsafe");
  CHECK(grade_in_python(text + "print(client.query(SQL).num_dml_affected_rows)") == "manual");
  CHECK(grade_in("main.tf", scheduled("\"DELETE FROM d.t WHERE day >= (SELECT MIN(DATE(ts)) FROM x.s)\"")) ==
        "safe");
}

TEST_CASE("a safe fix rests on no default of Terraform") {
  CHECK(grade_in("main.tf", "locals {\n  more = \"\"\n}\n" +
                                scheduled('"' + merge_with("${local.more}") + '"')) == "safe");
  CHECK(grade_in("main.tf", "variable \"more\" {\n  default = \"\"\n}\n" +
                                scheduled('"' + merge_with("${var.more}") + '"')) == "unsafe");
}

TEST_CASE("no secret of Terraform reaches an output") {
  const Sandbox sandbox;
  write_file("schema.sql", kSchema);
  write_file(".keys/token", "SECRET");
  write_file("values.tf",
             "variable \"a\" {\n  sensitive = true\n  default = \"SECRET\"\n}\nlocals {\n  b = "
             "sensitive(\"SECRET\")\n}\n");
  write_file("one.tf",
             scheduled("\"DELETE d.t WHERE FORMAT_DATE('%j', day) IN ('${var.a}', '${local.b}')\""));
  write_file("two.tf", scheduled("file(\".keys/token\")"));
  CHECK(check(".").alarms() == "wrapped-partition-column");
  for (const char* command : {"check . --verbose", "explain .", "probe ."})
    CHECK_FALSE(contains(run(command).out, "SECRET"));
}

TEST_CASE("no setting leads out of the repository, or to a hidden file") {
  const Sandbox sandbox;
  write_file("outside/m.sql", "select SECRET SECRET SECRET");
  write_file("repo/.env", "SECRET SECRET");
  fs::create_directories("repo/.git");
  fs::create_symlink(".env", "repo/linked.sql");
  write_file("repo/main.tf", scheduled("file(\"../outside/m.sql\")"));
  write_file("repo/dbt/dbt_project.yml", "name: p\nmodel-paths: ['../../outside']\n");
  const Outcome outcome = run("check repo --verbose");
  CHECK_FALSE(contains(outcome.out, "SECRET"));
  CHECK(contains(outcome.out, "the folder `../../outside/`, because it leads out of the repository"));
  CHECK(contains(outcome.out, "it is hidden"));
  write_file("repo/prunelint.toml", "catalog = ['.env']");
  const std::string error = run("check repo").err;
  CHECK((contains(error, ".env:1:1") && !contains(error, "SECRET")));
}

TEST_CASE("a fix of several files is made whole or not at all") {
  const Sandbox sandbox;
  const std::string model =
      "{{ config(materialized='incremental', unique_key='id', partition_by={'field': 'day'}) }}\nselect id, "
      "day from x.s where loaded_at > current_timestamp() - interval 1 day\n";
  write_file("dbt_project.yml", "name: p\n");
  write_file("models/a.sql", model);
  write_file("models/b.sql", model);
  fs::permissions("models/b.sql", fs::perms::owner_read);
  CHECK(run("check . --fix --unsafe-fixes").status == 2);
  CHECK(read_file("models/a.sql") == model);
  CHECK_FALSE(fs::exists("macros"));
  CHECK(std::distance(fs::directory_iterator("models"), {}) == 2);
  fs::permissions("models/b.sql", fs::perms::owner_all);
  CHECK(run("check . --fix --unsafe-fixes").status == 0);
  CHECK(fs::exists("macros/prunelint.sql"));
}

TEST_CASE("a file's name stays text in a diff") {
  const Sandbox sandbox;
  write_file("a\n+++ b\x1b.sql",
             std::string(kSchema) + "DELETE d.t WHERE FORMAT_DATE('%Y', day) = '2026';\n");
  CHECK(contains(run("check . --diff").out, "+++ \"a\\012+++ b\\033.sql\"\n"));
}

}  // namespace
}  // namespace prunelint::testing
