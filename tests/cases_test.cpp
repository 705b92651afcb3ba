#include "support/cases.h"

#include <doctest/doctest.h>

#include <algorithm>

namespace prunelint::testing {
namespace {

// What the reads of a table have in one field, joined by spaces, in the last statement that has any.
std::string of_table(const Outcome& explained, const std::string& table, std::string ReportedRead::* field) {
  std::string values;
  const std::vector<std::vector<ReportedRead>> statements = explained.statements();
  for (auto statement = statements.rbegin(); statement != statements.rend() && values.empty(); ++statement) {
    for (const ReportedRead& read : *statement) {
      if (read.table == table) values += " " + read.*field;
    }
  }
  return table + values;
}

void check_reads(const Case& test, const std::string& arguments) {
  const Outcome explained = run("explain" + arguments);
  for (const std::string& wanted : test.all("verdict"))
    CHECK(of_table(explained, split(wanted, ' ')[0], &ReportedRead::verdict) == wanted);
  for (const std::string& wanted : test.all("window"))
    CHECK(of_table(explained, split(wanted, ' ')[0], &ReportedRead::window) == wanted);
}

void check_findings(const Case& test, const Outcome& checked) {
  const std::vector<Reported> findings = checked.findings();
  const auto has_note = [&findings](const std::string& rule) {
    return std::ranges::any_of(
        findings, [&rule](const Reported& each) { return each.rule == rule && each.severity == "note"; });
  };
  for (const std::string& wanted : test.all("expect")) {
    CHECK(checked.alarms() == wanted);
    CHECK(checked.status == (wanted == "nothing" ? 0 : 1));
  }
  for (const std::string& rule : test.all("note")) CHECK(has_note(rule));
  for (const std::string& rule : test.all("no note")) CHECK_FALSE(has_note(rule));
  for (const std::string& words : test.all("says")) {
    CHECK_MESSAGE(std::ranges::any_of(findings,
                                      [&words](const Reported& each) {
                                        return contains(each.message + "\n" + each.advice, words);
                                      }),
                  words);
  }
  if (test.all("fix").empty() && test.all("at").empty()) return;
  const std::string rule =
      test.all("expect").at(0) == "nothing" ? test.all("note").at(0) : split(test.all("expect")[0], ',')[0];
  const auto found = std::ranges::find(findings, rule, &Reported::rule);
  const Reported first = found == findings.end() ? Reported() : *found;
  for (const std::string& grade : test.all("fix")) CHECK(first.safety == grade);
  for (const std::string& place : test.all("at"))
    CHECK(first.path + ":" + first.place.substr(0, first.place.find(':')) == place);
}

// Every fix must parse, settle, clear its finding and raise no new error.
void check_fixes(const Case& test, const std::string& command, const Outcome& before) {
  const Outcome after = run(command + " --fix --unsafe-fixes");
  std::string fixed = read_file("case.sql");
  for (const auto& [path, text] : test.files) {
    for (const std::string& line : split(read_file(path), '\n')) fixed += line + "\\n";
  }
  for (const std::string& path : test.all("kept")) CHECK(read_file(path) == test.files.at(path));
  INFO("fixed: ", fixed);
  CHECK(after.err.empty());
  for (const std::string& wanted : test.all("fixed")) CHECK_MESSAGE(contains(fixed, wanted), wanted);
  for (const Reported& finding : after.findings()) {
    CHECK((finding.safety == "manual" || finding.safety.empty()));
    if (finding.severity == "error") CHECK(contains(before.alarms(), finding.rule));
  }
  CHECK(run(command).alarms() == after.alarms());
}

TEST_CASE("each file test in corpus/cases holds") {
  const Sandbox sandbox;
  REQUIRE(corpus_cases().size() > 90);
  for (const Case& test : corpus_cases()) {
    INFO("case: ", test.name);
    REQUIRE_MESSAGE(test.all("expect").size() + test.all("verdict").size() + test.all("window").size() > 0,
                    "the case expects nothing");
    const std::string arguments = test.prepare(test.sql);
    const std::string command = "check" + arguments + (test.all("flags").empty() ? "" : test.all("flags")[0]);
    const Outcome checked = run(command);
    INFO(checked.err, checked.out);
    REQUIRE(checked.status != 2);
    if (test.all("expect").empty()) CHECK(checked.summary("not_analyzed") == 0);
    check_reads(test, arguments);
    check_findings(test, checked);
    check_fixes(test, command, checked);
  }
}

// `main_path` is where a case's own text goes.
void check_projects(const std::string& folder, const std::string& main_path) {
  std::vector<Case> cases = cases_in(folder);
  REQUIRE(cases.size() > 20);
  for (Case& test : cases) {
    const Sandbox sandbox;
    INFO("case: ", test.name);
    REQUIRE(test.all("expect").size() == 1);
    test.files[main_path] = test.sql;
    for (const std::string& line : test.all("config")) test.files["prunelint.toml"] += line + "\n";
    for (const auto& [path, text] : test.files) write_file(path, text);
    const std::string arguments = " --format json --now 2026-06-15T10:00:00Z " +
                                  (test.all("flags").empty() ? "" : test.all("flags")[0]);
    const Outcome checked = run("check" + arguments);
    INFO(checked.err, checked.out);
    check_reads(test, std::string(" ").append(main_path).append(arguments));
    check_findings(test, checked);
    check_fixes(test, "check" + arguments, checked);
  }
}

TEST_CASE("each project in corpus/dbt holds") { check_projects("dbt", "models/m.sql"); }

TEST_CASE("each project in corpus/dataform holds") { check_projects("dataform", "definitions/m.sqlx"); }

}  // namespace
}  // namespace prunelint::testing
