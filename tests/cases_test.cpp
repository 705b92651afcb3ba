#include "support/cases.h"
#include "text/ascii.h"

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
  for (const std::string& words : test.all("avoids"))
    CHECK_FALSE_MESSAGE(contains(checked.out, words), words);
  if (test.all("fix").empty() && test.all("at").empty()) return;
  const std::string rule =
      test.all("expect").at(0) == "nothing" ? test.all("note").at(0) : split(test.all("expect")[0], ',')[0];
  const auto found = std::ranges::find(findings, rule, &Reported::rule);
  const Reported first = found == findings.end() ? Reported() : *found;
  for (const std::string& grade : test.all("fix")) CHECK(first.safety == grade);
  for (const std::string& place : test.all("at"))
    CHECK(first.path + ":" + first.place.substr(0, first.place.find(':')) == place);
}

void check_probes(const Case& test, const std::string& paths) {
  for (const std::string& wanted : test.all("probe")) {
    const Outcome outcome = run("probe " + paths);
    const std::string printed = on_one_line(outcome.out + outcome.err);
    CHECK_MESSAGE(contains(printed, wanted), printed);
  }
}

void check_verdicts(const Case& test, const std::string& arguments) {
  for (const std::string& wanted : test.all("load")) CHECK(run("loads" + arguments).scenarios() == wanted);
  for (const std::string& words : test.all("reason")) {
    const std::string printed = run("loads" + arguments).out;
    CHECK_MESSAGE(contains(printed, words), printed);
  }
}

// Every fix must parse, settle, clear its finding and raise no new error.
void check_fixes(const Case& test, const std::string& command, const Outcome& before) {
  // The edit of a note is made only for a rule that is named.
  std::string named = contains(command, "--select") ? "" : " --select=tool";
  for (const Reported& finding : named.empty() ? std::vector<Reported>() : before.findings())
    named += "," + finding.rule;
  const Outcome after = run(command + " --fix --unsafe-fixes" + named);
  std::string fixed;
  for (const std::string& line : split(read_file("case.sql"), '\n')) fixed += line + "\\n";
  for (const auto& [path, text] : test.files) {
    for (const std::string& line : split(read_file(path), '\n')) fixed += line + "\\n";
  }
  for (const std::string& path : test.all("kept")) CHECK(read_file(path) == test.files.at(path));
  INFO("fixed: ", fixed);
  CHECK(after.err.empty());
  for (const std::string& wanted : test.all("fixed")) CHECK_MESSAGE(contains(fixed, wanted), wanted);
  for (const Reported& finding : after.findings())
    CHECK((finding.safety == "manual" || finding.safety.empty()));
  const Outcome again = run(command);
  for (const Reported& finding : again.findings()) {
    if (finding.severity == "error") CHECK(contains(before.alarms(), finding.rule));
  }
  CHECK(run(command + named).alarms() == after.alarms());
}

void check_file_case(const Case& test) {
  const Sandbox sandbox;
  REQUIRE_MESSAGE(test.all("expect").size() + test.all("verdict").size() + test.all("window").size() +
                          test.all("load").size() >
                      0,
                  "the case expects nothing");
  const std::string arguments = test.prepare(test.sql);
  const std::string command = "check" + arguments + (test.all("flags").empty() ? "" : test.all("flags")[0]);
  const Outcome checked = run(command);
  INFO(checked.err, checked.out);
  REQUIRE(checked.status != 2);
  if (test.all("expect").empty()) CHECK(checked.summary("not_analyzed") == 0);
  check_reads(test, arguments);
  check_verdicts(test, arguments);
  check_findings(test, checked);
  check_probes(test, "case.sql --catalog schema.sql");
  check_fixes(test, command, checked);
}

// `main_path` is where a case's own text goes.
void check_project_case(Case test, const std::string& main_path) {
  const Sandbox sandbox;
  REQUIRE(test.all("expect").size() == 1);
  test.files[main_path] = test.sql;
  for (const std::string& line : test.all("config")) test.files["prunelint.toml"] += line + "\n";
  for (const auto& [path, text] : test.files) write_file(path, text);
  const std::string arguments =
      " --format json --now 2026-06-15T10:00:00Z " + (test.all("flags").empty() ? "" : test.all("flags")[0]);
  const Outcome checked = run("check" + arguments);
  INFO(checked.err, checked.out);
  check_reads(test, std::string(" ").append(main_path).append(arguments));
  check_verdicts(test, std::string(" ").append(main_path).append(arguments));
  check_findings(test, checked);
  check_probes(test, main_path);
  check_fixes(test, "check" + arguments, checked);
}

std::map<std::string, Case> cases_by_name;

void check_current_case() {
  const std::string name = doctest::getContextOptions()->currentTest->m_name;
  const Case& test = cases_by_name.at(name);
  if (name.starts_with("cases/")) {
    check_file_case(test);
  } else {
    check_project_case(test, name.starts_with("dbt/") ? "models/m.sql" : "definitions/m.sqlx");
  }
}

TEST_CASE("the corpus has its cases") { CHECK(cases_by_name.size() > 300); }

}  // namespace

void register_corpus_cases() {
  for (const std::string folder : {"cases", "dbt", "dataform"}) {
    for (const Case& test : cases_in(folder)) {
      const auto [entry, is_new] = cases_by_name.emplace(folder + "/" + test.name, test);
      if (!is_new) throw std::runtime_error("two cases are named " + entry->first);
      doctest::detail::regTest(
          doctest::detail::TestCase(check_current_case, __FILE__, __LINE__,
                                    doctest_detail_test_suite_ns::getCurrentTestSuite()) *
          entry->first.c_str());
    }
  }
}

}  // namespace prunelint::testing
