// Input past a limit is refused by name. Input below it gets a result, however it is shaped.
#include <doctest/doctest.h>

#include <functional>

#include "support/sandbox.h"
#include "text/input_limits.h"

namespace prunelint::testing {
namespace {

const std::string kLastScan = "DELETE d.t WHERE id = 1;";

Outcome check_script(const std::string& script) { return run("check - --format json", kSchema + script); }

std::string numbered(size_t count,
                     const std::function<std::string(const std::string&, const std::string&)>& piece) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += piece(std::to_string(i), std::to_string(i + 1));
  return text;
}

void expect_refusal(const std::string& statement, const std::string& limit) {
  const Outcome outcome = check_script(statement + ";\n" + kLastScan);
  const std::vector<Reported> findings = outcome.findings();
  REQUIRE(findings.size() == 2);
  CHECK(findings[0].rule == "not-analyzed");
  CHECK_MESSAGE(contains(findings[0].message, limit), findings[0].message);
  CHECK(findings[1].rule == "unbounded-delete");
}

TEST_CASE("a statement past a limit is refused, and the next is checked") {
  const Sandbox sandbox;
  for (const char* opener : {"(", "NOT ", "- ", "CASE WHEN a THEN ", "[", "CAST("})
    expect_refusal("SELECT " + repeated(opener, 100'000) + "1", "limit of 500 levels");
  expect_refusal("SELECT a" + repeated("[0]", 100'000), "limit of 500 levels");
  expect_refusal("SELECT CAST(a AS " + repeated("ARRAY<", 100'000), "limit of 500 levels");
  expect_refusal(repeated("BEGIN ", 600), "limit of 500 levels");
  expect_refusal("SELECT 1" + repeated(",1", limits::kStatementTokens / 2), "limit of 1000000 tokens");
  expect_refusal("FROM d.t" + repeated(" |> EXTEND 1", 5'000), "limit of 700 levels");
  const std::string deep_views = numbered(600, [](const auto& i, const auto& next) {
    return "CREATE VIEW d.v" + i + " AS SELECT " + repeated("1 + (", 20) + "SELECT 1 FROM d.v" + next +
           repeated(")", 20) + ";";
  });
  expect_refusal(deep_views + "SELECT * FROM d.v0", "limit of 1600 levels");
  expect_refusal("INSERT d.t WITH c0 AS (SELECT * FROM d.t)" +
                     numbered(60,
                              [](const auto& i, const auto& next) {
                                return ", c" + next + " AS (SELECT * FROM c" + i + " a, c" + i + " b)";
                              }) +
                     " SELECT * FROM c60",
                 "limit of 20000000 analysis steps");
}

TEST_CASE("a file past a limit says so") {
  const Sandbox sandbox;
  CHECK(contains(run("check -", std::string(limits::kFileBytes + 1, ' ')).err, "limit of 32 MiB"));
  const std::vector<Reported> many =
      check_script(repeated(kLastScan, limits::kFindingsPerFile + 5)).findings();
  CHECK(many.size() == limits::kFindingsPerFile + 1);
  CHECK(contains(many.back().message, "limit of 10000 findings"));
  const std::vector<Reported> bad =
      check_script(repeated("oops;", limits::kReportedSyntaxErrors + 5) + kLastScan).findings();
  CHECK(bad.size() == limits::kReportedSyntaxErrors + 2);
  CHECK(bad.back().rule == "unbounded-delete");
}

TEST_CASE("long and repetitive statements are analysed in full") {
  const Sandbox sandbox;
  const auto alarms = [](const std::string& script) {
    const Outcome outcome = check_script(script);
    CHECK(outcome.summary("not_analyzed") == 0);
    return outcome.alarms();
  };
  CHECK(alarms("DELETE d.t WHERE " + repeated("(", 490) + "id = 1" + repeated(")", 490)) ==
        "unbounded-delete");
  CHECK(alarms("DELETE d.t WHERE " + repeated("day = @d OR ", 20'000) + "id = 1") == "unbounded-or-branch");
  CHECK(alarms("DELETE d.t WHERE " +
               numbered(3'000,
                        [](const auto& i, const auto& next) {
                          return "(day = @p" + i + " OR day = @p" + next + ") AND ";
                        }) +
               "id = 1") == "nothing");
  CHECK(alarms("MERGE x.t USING x.s ON " +
               numbered(10'000, [](const auto& i,
                                   const auto& /*next*/) { return "t.c" + i + " = s.c" + i + " AND "; }) +
               "DATE(t.a) = s.a WHEN MATCHED THEN DELETE") == "wrapped-partition-column");
  const std::string doubling = numbered(300, [](const auto& i, const auto& next) {
    return ", c" + next + " AS (SELECT * FROM c" + i + " UNION ALL SELECT * FROM c" + i + ")";
  });
  CHECK(alarms("INSERT x.t WITH c0 AS (SELECT * FROM d.t)" + doubling +
               " SELECT * FROM c300 WHERE day = @d") == "nothing");
  CHECK(alarms("INSERT x.t WITH c0 AS (SELECT * FROM d.t)" + doubling + " SELECT * FROM c300") ==
        "unbounded-source");
  const std::string chain = numbered(690, [](const auto& i, const auto& next) {
    return ", c" + next + " AS (SELECT id, day FROM c" + i + ")";
  });
  CHECK(alarms("INSERT d.t WITH c0 AS (SELECT * FROM x.t WHERE day > CURRENT_DATE() - 9)" + chain +
               " SELECT * FROM c690") == "overlapping-append");
}

TEST_CASE("unclosed text is one error") {
  const Sandbox sandbox;
  for (const char* opener : {"/* ", "'\\", "`\\", "'''\\"})
    CHECK(check_script("SELECT " + repeated(opener, 100'001)).alarms() == "syntax-error");
  CHECK(check_script("SELECT 'open;\n" + kLastScan).alarms() == "syntax-error, unbounded-delete");
}

}  // namespace
}  // namespace prunelint::testing
