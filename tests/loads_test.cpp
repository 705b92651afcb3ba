#include <doctest/doctest.h>

#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

constexpr const char* kAppendOfPayments =
    "INSERT mart.payments SELECT id, synced_at FROM raw.payments WHERE synced_at > (SELECT MAX(synced_at) "
    "FROM mart.payments);";

TEST_CASE("`loads` prints a line for each load, and rebuilds last") {
  const Sandbox sandbox;
  write_file("a.sql", "CREATE OR REPLACE TABLE mart.totals AS SELECT COUNT(*) AS n FROM raw.payments;");
  write_file("b.sql", kAppendOfPayments);
  const Outcome listed = run("loads");
  CHECK(listed.status == 0);
  const Strings lines = split(listed.out, '\n');
  CHECK(lines.at(1) ==
        "mart.payments  yes   yes    yes     if    no       no       append   synced_at after the newest");
  CHECK(lines.at(2).starts_with("mart.totals    yes"));
  CHECK_FALSE(contains(listed.out, "a retry is safe"));
  CHECK(contains(run("loads --verbose").out, "a retry is safe"));
  CHECK(contains(run("loads b.sql").out, "a retry is safe"));
}

TEST_CASE("a watermark of another table is reported only where another source fills that table") {
  const Sandbox sandbox;
  write_file("refunds.sql",
             "INSERT mart.refunds SELECT id, synced_at FROM raw.refunds WHERE synced_at > (SELECT "
             "MAX(synced_at) FROM mart.payments);");
  CHECK(check("--select correctness").alarms() == "nothing");
  write_file("payments.sql", kAppendOfPayments);
  CHECK(check("--select correctness").alarms() == "watermark-mismatch");
  write_file("payments.sql", "INSERT mart.payments SELECT MAX(synced_at) FROM mart.refunds;");
  CHECK(check("--select correctness").alarms() == "nothing");
}

TEST_CASE("a column is not missing where two declarations of its table differ") {
  const Sandbox sandbox;
  write_file("load.sql", "UPDATE d.t SET note = '' WHERE id = 1;");
  write_file("a.sql", "CREATE TABLE d.t (id INT64);");
  CHECK(check("--select correctness").alarms() == "missing-column");
  write_file("b.sql", "CREATE TABLE d.t (id INT64, note STRING);");
  CHECK(check("--select correctness").alarms() == "nothing");
}

}  // namespace
}  // namespace prunelint::testing
