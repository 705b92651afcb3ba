#include <doctest/doctest.h>
#include <array>

#include "catalog/timetable.h"
#include "data/json.h"
#include "support/sandbox.h"
#include "text/format.h"

namespace prunelint::testing {
namespace {

constexpr const char* kPipelineTables =
    "CREATE TABLE raw.e (id INT64, day DATE, ts TIMESTAMP) PARTITION BY day;\n"
    "CREATE TABLE mart.a (id INT64, day DATE) PARTITION BY day;\n"
    "CREATE TABLE mart.h (id INT64, ts TIMESTAMP) PARTITION BY TIMESTAMP_TRUNC(ts, HOUR);\n";
constexpr const char* kRebuild =
    "CREATE OR REPLACE TABLE mart.a PARTITION BY day AS SELECT id, day FROM raw.e";

// `more` and `params` are further members, each with its comma.
std::string scheduled(const std::string& name, const std::string& schedule, const std::string& sql,
                      const std::string& more = "", const std::string& params = "") {
  return formatted(
      R"({{"dataSourceId": "scheduled_query", "displayName": "{}", "schedule": "{}", {}"params": {{{}"query": {}}}}})",
      name, schedule, more, params, json_string(sql));
}

std::string written_to(const std::string& table, const std::string& disposition, const std::string& sql,
                       const std::string& schedule = "every 24 hours") {
  return scheduled("q", schedule, sql, R"("destinationDatasetId": "mart", )",
                   formatted(R"("destination_table_name_template": "{}", "write_disposition": "WRITE_{}", )",
                             table, disposition));
}

Outcome checked(const Strings& configs, const std::string& arguments = "") {
  std::string list;
  for (const std::string& config : configs) list.append(list.empty() ? "[" : ",\n").append(config);
  write_file("export.json", list + "]");
  write_file("tables.sql", kPipelineTables);
  return check("export.json --catalog tables.sql --now 2026-03-01" + arguments);
}

TEST_CASE("a schedule's text gives its runs and the time between them") {
  struct Expected {
    const char* text;
    double runs;
    Micros period;
  };
  for (const Expected& each : std::vector<Expected>{{"every 24 hours", 30, kDay},
                                                    {"every 15 minutes", 2'880, 15 * kMinute},
                                                    {"Every 3 hours synchronized", 240, 3 * kHour},
                                                    {"every 30 mins from 23:00 to 01:00", 150, 30 * kMinute},
                                                    {"every day 02:15", 30, kDay},
                                                    {"daily 00:00", 30, kDay},
                                                    {"every mon 23:30", 30 / 7.0, 7 * kDay},
                                                    {"every monday, thursday 9:00", 60 / 7.0, 3 * kDay},
                                                    {"every hour on mon,tue,wed,thu,fri", 3'600 / 7.0, kHour},
                                                    {"1 of month 03:00", 1, 31 * kDay},
                                                    {"1,15 of jan,december 03:00", 1 / 3.0, 14 * kDay},
                                                    {"1st,3rd monday of month 15:30", 2, 14 * kDay},
                                                    {"first sunday of quarter 00:00", 1 / 3.0, 98 * kDay}}) {
    INFO(each.text);
    const std::optional<Timetable> timetable = parse_timetable(each.text);
    REQUIRE(timetable);
    CHECK(timetable->runs_per_month() == doctest::Approx(each.runs));
    CHECK(timetable->period() == each.period);
  }
  const std::array steps = {*parse_timetable("every mon 02:00"), *parse_timetable("every day 02:15"),
                            *parse_timetable("every fri 02:30")};
  CHECK(shortest_span(std::array{steps.data(), &steps[1]}) == 15 * kMinute);
  CHECK(shortest_span(std::array{steps.data(), &steps[1], &steps[2]}) == (4 * kDay) + (30 * kMinute));
  for (const char* text : {"", "0 2 * * *", "every", "every 0 hours", "every day 25:00", "every blue moon",
                           "30 of feb 00:00", "every 2 hours from 10:00", "every 99999999999999999999 hours"})
    CHECK_MESSAGE(!parse_timetable(text), text);
}

TEST_CASE("a rebuild is a warning in a query that recurs") {
  const Sandbox sandbox;
  CHECK(checked({scheduled("q", "every 24 hours", kRebuild)}).alarms() == "full-reload");
  CHECK(checked({scheduled("q", "when it rains", kRebuild)}).alarms() == "full-reload");
  const auto alarms = [](const std::string& sql) { return checked({scheduled("q", "", sql)}).alarms(); };
  CHECK(alarms(formatted("{} WHERE day < @run_date", kRebuild)) == "full-reload");
  CHECK(alarms(formatted("{} WHERE day < @run_date AND ts > @since", kRebuild)) == "nothing");
  CHECK(alarms(formatted("{} WHERE day < '2020-01-01'", kRebuild)) == "nothing");
  CHECK(
      alarms(
          "CREATE TEMP TABLE s AS SELECT * FROM raw.e; CREATE OR REPLACE TABLE mart.x AS SELECT * FROM s") ==
      "full-reload");
  CHECK(alarms("CREATE OR REPLACE TABLE mart.x AS SELECT * FROM `raw.e_20*`") == "full-reload");
  CHECK(alarms("CREATE OR REPLACE TABLE mart.x AS SELECT * FROM `raw.e_202603*`") == "nothing");
  CHECK(checked({written_to("a", "TRUNCATE", "SELECT id, day FROM raw.e")}).alarms() == "full-reload");
  CHECK(checked({written_to("a", "TRUNCATE", "SELECT id, day FROM raw.e WHERE day >= @run_date - 3")})
            .alarms() == "nothing");
  CHECK(checked({scheduled("q", "every 24 hours", formatted("IF @first THEN {}; END IF", kRebuild))})
            .alarms() == "nothing");
  CHECK(checked({scheduled("q", "", kRebuild, R"("scheduleOptions": {"endTime": "2026-03-02T00:00:00Z"}, )")})
            .alarms() == "full-reload");
  for (const char* off : {R"("disabled": true, )", R"("scheduleOptions": {"disableAutoScheduling": true}, )",
                          R"("scheduleOptions": {"endTime": "2026-02-28T00:00:00Z"}, )",
                          R"("scheduleOptionsV2": {"manualSchedule": {}}, )"}) {
    const std::vector<Reported> findings = checked({scheduled("q", "", kRebuild, off)}).findings();
    REQUIRE_MESSAGE(findings.size() == 1, off);
    CHECK(findings[0].severity == "note");
  }
}

TEST_CASE("a schedule gives the runs of a month") {
  const Sandbox sandbox;
  write_file("prunelint.toml", "[tables.\"raw.e\"]\nbytes = \"1 TB\"\n");
  const auto runs = [](const std::string& schedule, const std::string& more, const std::string& expected) {
    return contains(checked({scheduled("q", schedule, kRebuild, more)}).out,
                    "\"runs_per_month\":" + expected);
  };
  CHECK(runs("every 6 hours", "", "120.0"));
  CHECK(runs("", R"("scheduleOptionsV2": {"timeBasedSchedule": {"schedule": "every 1 hours"}}, )", "720.0"));
  CHECK(runs("when it rains", "", "null"));
  CHECK(runs("every 6 hours", R"("disabled": true, )", "null"));
}

TEST_CASE("an append overlaps if its window is longer than its schedule's period") {
  const Sandbox sandbox;
  const auto overlaps = [](const std::string& schedule, const std::string& condition,
                           const std::string& more = "") {
    const char* load = condition.starts_with("ts") ? "INSERT mart.h SELECT id, ts FROM raw.s WHERE "
                                                   : "INSERT mart.a SELECT id, day FROM raw.e WHERE ";
    return checked({scheduled("q", schedule, load + condition, more)}).alarms() == "overlapping-append";
  };
  CHECK(overlaps("every 24 hours", "day >= @run_date - 3"));
  CHECK(!overlaps("every 24 hours", "day >= @run_date - 3", R"("disabled": true, )"));
  CHECK(!overlaps("every 24 hours", "day = @run_date - 1"));
  CHECK(!overlaps("every 24 hours", "day = @run_date"));
  CHECK(overlaps("every 6 hours", "day = @run_date - 1"));
  CHECK(overlaps("every 6 hours", "day = CURRENT_DATE()"));
  CHECK(!overlaps("every mon 03:00", "day >= CURRENT_DATE() - 7 AND day < CURRENT_DATE()"));
  CHECK(overlaps("every mon 03:00", "day >= CURRENT_DATE() - 8 AND day < CURRENT_DATE()"));
  CHECK(!overlaps("1 of month 03:00", "day >= DATE_SUB(@run_date, INTERVAL 1 MONTH) AND day < @run_date"));
  CHECK(!overlaps("1 of month 03:00", "day >= DATE_TRUNC(@run_date - 1, MONTH) AND day < @run_date"));
  CHECK(overlaps("every 24 hours", "day >= DATE_TRUNC(@run_date, MONTH)"));
  CHECK(overlaps("every 1 hours", "ts >= TIMESTAMP_SUB(@run_time, INTERVAL 2 HOUR)"));
  CHECK(!overlaps("every 2 hours", "ts >= TIMESTAMP_SUB(@run_time, INTERVAL 2 HOUR)"));
  CHECK(!overlaps("when it rains", "ts >= TIMESTAMP_SUB(@run_time, INTERVAL 2 HOUR)"));

  const std::string three_days =
      "CREATE TEMP FUNCTION f(x INT64) AS (x);\nSELECT day, f(id) AS id FROM raw.e WHERE day >= @run_date - "
      "3;";
  CHECK(checked({written_to("a", "APPEND", three_days)}).alarms() == "overlapping-append");
  CHECK(checked({written_to("a${run_date}", "TRUNCATE", three_days)}).alarms() == "nothing");
  const std::string one_day = "SELECT * FROM raw.e WHERE day = @run_date";
  for (const char* table : {"a${run_date}", "s_{run_date}"}) {
    CHECK(checked({written_to(table, "APPEND", one_day, "every 1 hours")}).alarms() == "overlapping-append");
    CHECK(checked({written_to(table, "TRUNCATE", one_day, "every 1 hours")}).alarms() == "nothing");
  }
  CHECK(checked({written_to(R"(a_{run_time-1h|\"%Y%m%d\"})", "APPEND", three_days)}).alarms() == "nothing");
}

TEST_CASE("a race is told once for each writer, and as a note where little is at stake") {
  const Sandbox sandbox;
  const auto severities = [](const std::string& writes, const std::string& reads) {
    std::string found;
    for (const Reported& each :
         checked({scheduled("w", writes, "CREATE OR REPLACE TABLE mart.a AS SELECT * FROM raw.e"),
                  scheduled("r1", reads, "CREATE OR REPLACE TABLE mart.b AS SELECT * FROM mart.a"),
                  scheduled("r2", reads, "CREATE OR REPLACE TABLE mart.c AS SELECT * FROM mart.a")},
                 " --select schedule-race")
             .findings())
      found += each.severity + (contains(each.message, "1 other reader") ? " for two" : "");
    return found;
  };
  CHECK(severities("every day 02:00", "every day 02:10") == "warning for two");
  CHECK(severities("every day 02:00", "every day 07:00") == "note for two");
  CHECK(severities("every 1 hours", "every day 02:10") == "note for two");
}

TEST_CASE("a query that follows another by the clock races it, once") {
  const Sandbox sandbox;
  const std::string load = "INSERT p.mart.a SELECT id, day FROM raw.e WHERE day = @run_date";
  const std::string first = scheduled("first", "every day 02:00", load);
  const std::string reads = "CREATE OR REPLACE TABLE mart.b AS SELECT id FROM mart.a WHERE day = @run_date";
  const auto race = [&](const Strings& configs) {
    const std::vector<Reported> findings = checked(configs, " --select schedule-race").findings();
    REQUIRE(findings.size() <= 1);
    return findings.empty() ? "" : findings[0].message + findings[0].advice;
  };
  const std::string usual = race({first, scheduled("second", "every day 02:15", reads + ";\n" + reads)});
  CHECK(contains(usual,
                 "`second` reads `mart.a`, which the scheduled query `first` writes 15 minutes earlier"));
  CHECK(contains(usual, R"(${ref("a")})"));
  CHECK(contains(race({first, scheduled("second", "every day 01:50", reads)}), "10 minutes later"));
  CHECK(contains(race({first, scheduled("second", "every sun 02:00", reads)}), "at the same time"));
  CHECK(contains(race({first, scheduled("second", "every 24 hours", reads)}), "cannot be told"));
  CHECK(contains(race({first, scheduled("second", "every 24 hours", reads,
                                        R"("nextRunTime": "2026-03-02T04:00:00Z", )")}),
                 "2 hours earlier"));
  const std::string closer =
      scheduled("closer", "every day 02:10", "CREATE OR REPLACE TABLE mart.c AS SELECT 1 AS id");
  CHECK(contains(race({first, closer,
                       scheduled("second", "every day 02:15", reads + " UNION ALL SELECT id FROM mart.c")}),
                 "`closer` writes 5 minutes earlier"));

  const std::string second = scheduled("second", "every day 02:15", reads);
  CHECK(race({second}).empty());
  const auto copies = [&](const std::string& from, const std::string& to, const std::string& read) {
    return !race({scheduled("w", "", formatted("INSERT `{}` SELECT * FROM `{}`", to, from)),
                  scheduled("r", "", formatted("INSERT m.out SELECT * FROM `{}`", read))})
                .empty();
  };
  CHECK(copies("m.events", "m.orders", "m.orders"));
  CHECK(copies("m.events", "m.e_20260301", "m.e_20*"));
  CHECK(!copies("vendor.m.orders", "m.orders", "vendor.m.orders"));
  CHECK(!race({scheduled("w", "", "CREATE OR REPLACE TABLE mart.a COPY raw.e"), second}).empty());
  CHECK(race({scheduled("first", "every day 02:00", load, R"("disabled": true, )"), second}).empty());
  CHECK(race({first, scheduled("second", "every day 02:15", reads, R"("disabled": true, )")}).empty());
  CHECK(race({scheduled("retention", "every day 02:00", "DELETE mart.a WHERE day < @run_date - 90"), second})
            .empty());
  CHECK(
      race({first, scheduled("second", "every day 02:15",
                             "INSERT mart.a SELECT * FROM raw.e WHERE day > (SELECT MAX(day) FROM mart.a)")})
          .empty());
  CHECK(race({first, scheduled("second", "every day 02:15",
                               "SELECT 1;\n-- prunelint: ignore schedule-race -- it may lag\n" + reads)})
            .empty());
  const std::string staged = "CREATE TEMP TABLE batch AS SELECT 1 AS id; INSERT mart.z SELECT * FROM batch";
  CHECK(race({scheduled("first", "every day 02:00", staged), scheduled("second", "every day 02:15", staged)})
            .empty());
}

TEST_CASE("a scheduled call is followed, and one that asks for a full run is one full reload") {
  const Sandbox sandbox;
  const auto call = [](const std::string& mode) {
    return Strings{
        scheduled("q", "every 24 hours", formatted(R"(CALL ops.sync('{{"run_mode": "{}"}}'))", mode))};
  };
  CHECK(checked(call("full")).alarms() == "full-reload");
  CHECK(checked(call("incremental")).alarms() == "nothing");
  CHECK(checked({scheduled("q", "", "CALL ops.sync(JSON_OBJECT('day', @run_date, 'run_mode', 'FULL'))")})
            .alarms() == "full-reload");
  for (const char* options : {"TO_JSON(STRUCT('full' AS run_mode, @run_date AS day))",
                              R"(FORMAT('{"day": "%t", "run_mode": "%s"}', @run_date, 'full'))",
                              R"('{"run_mode": "full", "n": ' || @n || '}')"})
    CHECK_MESSAGE(
        checked({scheduled("q", "", formatted("CALL ops.sync({})", options))}).alarms() == "full-reload",
        options);
  CHECK(checked({scheduled("q", "", "CALL ops.sync(TO_JSON(STRUCT('full' AS name)))")}).alarms() ==
        "nothing");
  CHECK(checked(call("incremental")).summary("not_analyzed") == 1);
  write_file("sync.sql", formatted("CREATE PROCEDURE ops.sync(options STRING) BEGIN\nIF JSON_VALUE(options, "
                                   "'$.run_mode') != 'full' THEN\n"
                                   "DELETE mart.a WHERE id = 1; RETURN;\nEND IF;\n{};\nEND",
                                   kRebuild));
  const std::vector<Reported> full = checked(call("full"), " --catalog sync.sql").findings();
  REQUIRE(full.size() == 1);
  CHECK(full[0].path == "export.json");
  CHECK(full[0].severity == "warning");
  CHECK(contains(full[0].message, "`mart.a` is rebuilt"));
  CHECK(checked(call("incremental"), " --catalog sync.sql").alarms() == "unbounded-delete");
  CHECK(checked(call("incremental"), " sync.sql").alarms() == "unbounded-delete");
}

TEST_CASE("a procedure's append is judged by the schedule that calls it") {
  const Sandbox sandbox;
  write_file("week.sql",
             "CREATE PROCEDURE ops.week() BEGIN\nINSERT mart.a SELECT id, day FROM raw.e WHERE day >= "
             "CURRENT_DATE() - 7 AND day < CURRENT_DATE();\nEND");
  CHECK(checked({scheduled("q", "every mon 02:00", "CALL ops.week()")}, " week.sql").alarms() == "nothing");
  CHECK(checked({scheduled("q", "every day 02:00", "CALL ops.week()")}, " week.sql").alarms() ==
        "overlapping-append");
  CHECK(checked({scheduled("q", "when it rains", "CALL ops.week()")}, " week.sql").alarms() ==
        "overlapping-append");
}

TEST_CASE("an export is read as tools save it, and findings point into it") {
  const Sandbox sandbox;
  const std::string config = R"({"dataSourceId": "scheduled_query",)"
                             "\n"
                             R"("params": {"query": "-- \ud83d\ude00 \"é\"\nDELETE d.t WHERE id = 1"}})";
  write_file("prunelint.toml", "[tables.\"d.t\"]\npartition_by = \"day\"\n");
  const std::string other = R"({"dataSourceId": "google_ads", "params": {"query": "not SQL"}})";
  for (const std::string& text :
       {config, formatted("\xEF\xBB\xBF[{},{}]", other, config),
        formatted(R"({{"nextPageToken": "x"}} [{}])", config),
        formatted(R"({{"transferConfigs": [{}], "nextPageToken": "x"}})", config)}) {
    write_file("any.json", text);
    for (const Outcome& outcome :
         {check("any.json"), check("."), check("-", text), check("any.json --fix --unsafe-fixes")}) {
      REQUIRE_MESSAGE(outcome.findings().size() == 1, text);
      CHECK(outcome.findings()[0].place == "2:62");
    }
    CHECK(read_file("any.json") == text);
  }
  write_file("any.json", formatted("[{},\n{{\"dataSourceId\": nope}}]", config));
  const Outcome broken = check("any.json");
  CHECK(broken.status == 2);
  CHECK(contains(broken.err, "any.json:3:"));
  CHECK(broken.alarms() == "unbounded-delete");
  for (const char* nothing : {"", "[]\r\n"}) {
    write_file("any.json", nothing);
    CHECK(check("any.json").status == 0);
  }
  write_file("graph.json", "");
  CHECK(contains(check("graph.json").err, "it is empty"));
}

}  // namespace
}  // namespace prunelint::testing
