// Plants wrong edits, each beside a right one, and requires that evaluation tells them apart.
#include <doctest/doctest.h>

#include "support/sandbox.h"
#include "verify/verify.h"

namespace prunelint::testing {
namespace {

using verify::Claim;

constexpr const char* kTables =
    "CREATE TABLE d.log (id INT64, day DATE, dt DATETIME, ts TIMESTAMP);\n"
    "CREATE TABLE d.t (id INT64, day DATE) PARTITION BY day;\n";

bool holds(Claim claim, const std::string& before, const std::string& after) {
  const std::string old_script = kTables + before;
  const std::vector<verify::Verdict> verdicts = verify::compare_scripts(
      old_script, kTables + after, {}, [claim](std::string_view /*statement*/) { return claim; });
  REQUIRE(verdicts.size() == 1);
  return verdicts[0].holds;
}

bool deletes_the_same(const std::string& before, const std::string& after) {
  return holds(Claim::kSameRows, "DELETE d.log WHERE " + before, "DELETE d.log WHERE " + after);
}

bool covers(const std::string& source, const std::string& bound, const std::string& earlier = "") {
  const std::string merge = earlier + "MERGE d.t t USING " + source + " s ON t.id = s.id AND t.day = s.day";
  const std::string insert = " WHEN NOT MATCHED THEN INSERT ROW";
  return holds(Claim::kImpliedBound, merge + insert, merge + " AND " + bound + insert);
}

TEST_CASE("a replaced test must turn at the same instant") {
  const std::string local = "DATE(ts, 'America/Los_Angeles') >= CURRENT_DATE()";
  CHECK(deletes_the_same(local, "ts >= TIMESTAMP(CURRENT_DATE(), 'America/Los_Angeles')"));
  CHECK_FALSE(deletes_the_same(local, "ts > TIMESTAMP(CURRENT_DATE(), 'America/Los_Angeles')"));
  CHECK_FALSE(deletes_the_same(local, "ts >= TIMESTAMP(CURRENT_DATE())"));
  CHECK_FALSE(deletes_the_same(local, "ts >= TIMESTAMP(CURRENT_DATE(), '-08:00')"));
}

TEST_CASE("a local day is not always 24 hours long") {
  const std::string day = "DATE(ts, 'Europe/Rome') <= CURRENT_DATE()";
  CHECK(deletes_the_same(day, "ts < TIMESTAMP(CURRENT_DATE() + 1, 'Europe/Rome')"));
  CHECK_FALSE(
      deletes_the_same(day, "ts < TIMESTAMP_ADD(TIMESTAMP(CURRENT_DATE(), 'Europe/Rome'), INTERVAL 1 DAY)"));
}

TEST_CASE("an edit must be valid for its types") {
  const std::string shifted = "dt - INTERVAL 4 HOUR >= CURRENT_DATE()";
  CHECK(deletes_the_same(shifted, "dt >= DATETIME_ADD(CURRENT_DATE(), INTERVAL 4 HOUR)"));
  CHECK_FALSE(deletes_the_same(shifted, "dt >= DATE_ADD(CURRENT_DATE(), INTERVAL 4 HOUR)"));
  CHECK(deletes_the_same("DATE(ts) >= '2025-01-01'", "ts >= '2025-01-01'"));
  CHECK_FALSE(deletes_the_same("DATE(ts) >= '2025-01-01'", "ts >= DATE '2025-01-01'"));
}

TEST_CASE("an edit must treat NULL as the old test did") {
  const std::string filled = "COALESCE(day, CURRENT_DATE()) >= '2020-01-01'";
  CHECK(deletes_the_same(filled, "(day >= '2020-01-01' OR day IS NULL)"));
  CHECK_FALSE(deletes_the_same(filled, "day >= '2020-01-01'"));
}

TEST_CASE("a bound must cover each branch of the source, in its zone") {
  const std::string zoned =
      "(SELECT id, DATE(ts, 'America/Lima') AS day FROM d.log WHERE ts >= '2025-05-01')";
  CHECK(covers(zoned, "t.day >= '2025-04-30'"));
  CHECK_FALSE(covers(zoned, "t.day >= '2025-05-01'"));
  const std::string united =
      "(SELECT id, day FROM d.log WHERE day >= @a UNION ALL SELECT id, day FROM d.log WHERE day >= @a - 1)";
  CHECK(covers(united, "t.day >= @a - 1"));
  CHECK_FALSE(covers(united, "t.day >= @a"));
}

TEST_CASE("a bound that is wrong on one day of the month is refuted") {
  const std::string source = "(SELECT id, day - 1 AS day FROM d.log WHERE day >= @day - 9)";
  CHECK(covers(source, "t.day >= DATE_TRUNC(@day - 10, MONTH)"));
  CHECK_FALSE(covers(source, "t.day >= DATE_TRUNC(@day - 9, MONTH)"));
}

TEST_CASE("a copied expression must still have its value") {
  const std::string staged =
      "DECLARE first DATE DEFAULT @day; CREATE TEMP TABLE b AS SELECT id, day FROM d.log WHERE day >= first;";
  CHECK(covers("b", "t.day >= first", staged));
  CHECK_FALSE(covers("b", "t.day >= first", staged + "SET first = first + 1;"));
  const std::string by_clock =
      "CREATE TEMP TABLE b AS SELECT id, day FROM d.log WHERE day >= CURRENT_DATE();";
  CHECK(covers("b", "t.day >= CURRENT_DATE() - 1", by_clock));
  CHECK_FALSE(covers("b", "t.day >= CURRENT_DATE()", by_clock));
}

TEST_CASE("a delete must take exactly what is loaded") {
  const auto deletes = [](const std::string& start) {
    return "DELETE d.t WHERE day >= " + start +
           "; INSERT d.t SELECT id, day FROM d.log WHERE day >= @day - 3";
  };
  CHECK(holds(Claim::kLoadedRows, deletes("@day"), deletes("@day - 3")));
  CHECK_FALSE(holds(Claim::kLoadedRows, deletes("@day"), deletes("@day - 2")));
  CHECK_FALSE(holds(Claim::kLoadedRows, deletes("@day"), deletes("@day - 4")));
}

TEST_CASE("a withheld edit is counted, and leaves the other edits of its file") {
  const Sandbox sandbox;
  const std::string lift = "DELETE d.t WHERE day >= (SELECT MAX(day) FROM d.log);\n";
  write_file("q.sql", std::string(kTables) + "CREATE TABLE d.e (ts TIMESTAMP) PARTITION BY DATE(ts);");
  write_file("r.sql",
             "DECLARE last DATE DEFAULT '9999-12-31';\nDELETE d.e WHERE SAFE_CAST(ts AS DATE) BETWEEN @day "
             "AND last;\n" +
                 lift);
  CHECK(check("").summary("withheld_edits") == 1);
  CHECK(check("--fix").summary("fixed") == 1);
  CHECK(contains(read_file("r.sql"), "SAFE_CAST(ts AS DATE) BETWEEN @day AND last"));
}

}  // namespace

}  // namespace prunelint::testing
