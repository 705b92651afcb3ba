// The jobs are synthetic.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.h"
#include "text/format.h"

namespace prunelint::testing {
namespace {

using nlohmann::json;

const std::string kTarget = "$1:id, $2:day, $3:$file_temp_id, $4:$row_temp_id";
const std::string kMerge =
    "MERGE d.t USING (SELECT * FROM d.raw WHERE day >= '2026-03-0N' AND who = 'ann@example.com') s ON t.id = "
    "s.id "
    "WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT ROW";

json stage(const Strings& substeps, int records = 1) {
  return {{"records_read", records}, {"steps", json::array({{{"kind", "READ"}, {"substeps", substeps}}})}};
}

json merge_job(int day, const std::string& filter = "", const std::string& bytes = "1099511627776") {
  Strings target = {kTarget, "FROM d.t"};
  if (!filter.empty()) target.push_back("WHERE " + filter);
  std::string query = kMerge;
  query.replace(query.find("0N"), 2, "0" + std::to_string(day));
  return {{"job_id", "job_" + std::to_string(day)},
          {"project_id", "p"},
          {"user_email", "bob@example.com"},
          {"creation_time", "2026-03-0" + std::to_string(day) + " 02:00:00"},
          {"statement_type", "MERGE"},
          {"query", query},
          {"total_bytes_billed", bytes},
          {"total_slot_ms", 60'000},
          {"job_stages",
           json::array({stage({"$10:id, $11:day", "FROM d.raw", "WHERE greater_or_equal($11, 20513)"}),
                        stage(target)})}};
}

json merges(const std::string& filter = "", const json& changes = json::object()) {
  json jobs = json::array();
  for (int day = 1; day <= 3; ++day) {
    jobs.push_back(merge_job(day, filter));
    jobs.back().update(changes);
  }
  return jobs;
}

json audited(const json& jobs, const std::string& flags = "") {
  return json::parse(run("audit - --format json " + flags, jobs.dump()).out);
}

// Its rules, and how many jobs were skipped.
std::string verdict_on(const json& jobs, const std::string& flags = "") {
  const json report = audited(jobs, flags);
  std::string text;
  for (const json& finding : report["findings"]) text += finding["rule"].get<std::string>() + " ";
  return text + report["summary"]["skipped"].dump();
}

void describe_tables(const std::string& size = "2 TiB") {
  write_file("prunelint.toml",
             "[tables.'d.t']\npartition_by = 'day'\npartitions = 400\nbytes = '" + size +
                 "'\n[tables.'d.raw']\npartition_by = 'day'\nbytes = '400 GB'\npartitions = 400\n");
}

TEST_CASE("only a filter on the target's partition column clears a job") {
  const Sandbox sandbox;
  describe_tables();
  for (const char* filter : {"", "equal($1, 7)", "not(is_null($2))", "or(greater($2, 20513), equal($1, 7))",
                             "not_equal($2, 20513)", "equal(CAST($2 AS STRING), '2026-03-01')",
                             "equal($1, $2)", "equal($1, 'greater($2, 1)')"})
    CHECK_MESSAGE(verdict_on(merges(filter)) == "dml-rewrite 0", filter);
  for (const char* filter : {"greater_or_equal($2, 20513)", "and(equal($1, 7), in($2, 20513, 20514))",
                             "or(less($2, 3), is_null($2))", "not(less($2, 20513))"})
    CHECK_MESSAGE(verdict_on(merges(filter)) == "0", filter);
  for (const char* filter : {"greater($20, 20513)", "and(equal($1, 7), greater_or_eq", "equal($1, 7)..."})
    CHECK_MESSAGE(verdict_on(merges(filter)) == "3", filter);
  CHECK(verdict_on(merges("", {{"job_stages", json::array()}})) == "3");
  CHECK(verdict_on(merges("", {{"total_bytes_billed", nullptr}})) == "3");
  CHECK(verdict_on(merges("", {{"error_result", {{"reason", "invalid"}}}})) == "0");
  CHECK(verdict_on(merges("", {{"total_bytes_billed", "10485760"}})) == "0");
  const json with_watermark =
      json::array({stage({"$9:day", "FROM d.t"}), stage({kTarget, "FROM d.t", "WHERE greater($2, 20513)"})});
  CHECK(verdict_on(merges("", {{"job_stages", with_watermark}})) == "0");
  describe_tables("1 TiB");
  const json near_size = audited(merges("greater($2, 20513)"))["findings"][0];
  CHECK(near_size["evidence"] == "3 of 3 runs bill about the size of the table");
}

TEST_CASE("a habit recurs, in most of its runs") {
  const Sandbox sandbox;
  json jobs = json::array({merge_job(1), merge_job(2), merge_job(2)});
  CHECK(verdict_on(jobs) == "0");
  CHECK(verdict_on(jobs, "--min-runs 2") == "dml-rewrite 0");
  jobs.push_back(merge_job(3, "greater($2, 20513)"));
  CHECK(verdict_on(jobs) == "dml-rewrite 0");
  jobs.push_back(merge_job(4, "greater($2, 20513)"));
  CHECK(verdict_on(jobs) == "0");

  jobs = merges();
  jobs[0]["query"] = "/* a note */ " + jobs[0]["query"].get<std::string>();
  jobs[1]["query_info"]["query_hashes"]["normalized_literals"] = "a";
  CHECK(verdict_on(jobs) == "dml-rewrite 0");
  jobs[2]["query_info"]["query_hashes"]["normalized_literals"] = "b";
  CHECK(verdict_on(jobs) == "0");
}

TEST_CASE("a script names the producer and is left out of sums") {
  const Sandbox sandbox;
  describe_tables();
  json jobs = merges("", {{"parent_job_id", "parent"}});
  jobs[1]["total_bytes_billed"] = "2199023255552";
  jobs.push_back({{"job_id", "parent"},
                  {"statement_type", "SCRIPT"},
                  {"total_bytes_billed", "4398046511104"},
                  {"query", R"(/* {"app": "dbt", "node_id": "model.shop.orders"} */ SELECT 1)"}});
  jobs.push_back({{"job_id", "airflow_1"},
                  {"job_type", "LOAD"},
                  {"destination_table", {{"project_id", "p"}, {"dataset_id", "d"}, {"table_id", "t"}}}});
  write_file("loads/t.sql", "\n" + kMerge);
  const json report = audited(jobs, "--project loads");
  CHECK(report["summary"]["usd"] == 25);
  const json& found = report["findings"][0];
  const json expected = {
      {"table", "p.d.t"},      {"runs", 3},         {"usd", 25},          {"job_id", "job_2"},
      {"producer", "dbt"},     {"model", "orders"}, {"slot_ms", 180'000}, {"lint_rule", "unbounded-merge"},
      {"path", "loads/t.sql"}, {"line", 2}};
  for (const auto& item : expected.items()) CHECK(found[item.key()] == item.value());
  CHECK(found["writers"].size() == 2);
  CHECK(found["saving_usd"] > 18);
  CHECK(found["saving_usd"] < 3 * 6.25);

  const std::vector<std::pair<json, std::string>> signals = {
      {{{"labels", {{"dataform_repository_id", "a"}}}}, "dataform"},
      {{{"labels", R"([{"key": "data_source_id", "value": "scheduled_query"}])"}}, "scheduled-query"},
      {{{"labels", {{"airflow-dag", "a"}}}}, "airflow"},
      {{{"labels", {{"looker-context-user_id", "1"}}}}, "looker"},
      {{{"parent_job_id", "bquxjob_1"}}, "console"},
      {{{"labels", {{"team", "dbt"}}}}, "other"}};
  for (const auto& [signal, producer] : signals)
    CHECK(audited(merges("", signal))["findings"][0]["producer"] == producer);
}

TEST_CASE("a plain query belongs to one rule, and a table without partitions is ranked") {
  const Sandbox sandbox;
  const auto queries = [](const Strings& large) {
    return merges("", {{"statement_type", "SELECT"},
                       {"query", "SELECT * FROM d.t JOIN d.names USING (id)"},
                       {"job_stages", json::array({stage(large, 900), stage({"$5:id", "FROM d.names"}, 9),
                                                   stage({"$7", "FROM __stage00_output"}, 999)})}});
  };
  CHECK(verdict_on(queries({"$1:id", "FROM d.t"})) == "full-table-scan 0");
  CHECK(verdict_on(queries({"$1:day", "FROM d.t", "WHERE equal($1, 20513)"})) == "0");
  write_file("prunelint.toml", "[tables.'d.t']\npartition_by = 'none'\nbytes = '1 TB'");
  CHECK(verdict_on(queries({"$1:id", "FROM d.t"})) == "large-unpartitioned-table 0");
  CHECK(audited(queries({"$1:id", "FROM d.t"}))["findings"][0]["usd"] == 3 * 6.25);
}

TEST_CASE("a disagreement between the plan and the SQL is reported either way") {
  const Sandbox sandbox;
  describe_tables();
  const json bounded = {{"query", "UPDATE d.t SET id = 1 WHERE day >= '2026-03-01'"}};
  CHECK(audited(merges("", bounded))["findings"][0]["disagreement"].is_string());
  CHECK(audited(merges())["findings"][0]["disagreement"].is_null());
  CHECK(audited(merges("greater($2, 20513)"))["disagreements"].size() == 1);
  CHECK(audited(merges("greater($2, 20513)", bounded))["disagreements"].empty());
}

TEST_CASE("--split compares runs by table and producer, whatever their SQL") {
  const Sandbox sandbox;
  json jobs = merges();
  for (const char* type : {"DELETE", "INSERT"}) {
    jobs.push_back(merge_job(5, "", "1000"));
    jobs.back().update({{"job_id", type},
                        {"parent_job_id", "script"},
                        {"statement_type", type},
                        {"query", std::string(type) + " d.t WHERE TRUE"}});
  }
  CHECK(audited(jobs, "--split 2026-03-04")["split"] ==
        json::parse(R"([{"table": "p.d.t", "producer": "other", "writes": true,
      "before": {"runs": 3, "bytes_per_run": 1099511627776}, "after": {"runs": 1, "bytes_per_run": 2000}}])"));
}

TEST_CASE("reports hold no address or literal unless asked, and no markup or formula") {
  const Sandbox sandbox;
  describe_tables();
  json jobs = merges("", {{"labels", {{"airflow-dag", "=cmd|<script>\x1b[2J"}}}});
  for (json& job : jobs)
    job["query"] = "DELETE d.t WHERE CONCAT(day, 'secret') = '2026-03-01secret' -- ann@example.com";
  for (const std::string format : {"text", "json", "csv", "html"}) {
    const std::string out = run("audit - --format " + format, jobs.dump()).out;
    CHECK(contains(out, "`DELETE` reads every partition"));
    for (const char* hidden : {"@example", "secret", "\x1b"}) CHECK_FALSE(contains(out, hidden));
    const std::string asked = run("audit - --show-users --show-literals --format " + format, jobs.dump()).out;
    for (const char* shown : {"bob@example.com", "secret"}) CHECK(contains(asked, shown));
  }
  CHECK(contains(run("audit - --format csv", jobs.dump()).out, ",\"'=cmd"));
  CHECK_FALSE(contains(run("audit - --format html", jobs.dump()).out, "<script"));
  CHECK(audited(merges())["findings"][0]["fix"].get<std::string>().starts_with(
      "add `AND t.day >= '{literal_1}'"));
}

TEST_CASE("every arrangement of an export gives the same report, and a broken record costs only itself") {
  const Sandbox sandbox;
  const json jobs = merges();
  const std::string expected = run("audit -", jobs.dump()).out;
  std::string lines;
  std::string table =
      "job_id,project_id,creation_time,statement_type,query,total_bytes_billed,total_slot_ms,job_stages\r\n";
  json listing = {{"kind", "bigquery#jobList"}, {"nextPageToken", "a"}};
  for (const json& job : jobs) {
    lines += job.dump() + "\n";
    for (const std::string& key : split(table.substr(0, table.find('\r')), ',')) {
      table += '"';
      for (const char c : job[key].is_string() ? job[key].get<std::string>() : job[key].dump())
        table.append(c == '"' ? 2 : 1, c);
      table += key == "job_stages" ? "\"\r\n" : "\",";
    }
    const json query = {{"statementType", "MERGE"},
                        {"totalBytesBilled", job["total_bytes_billed"]},
                        {"queryPlan", job["job_stages"]}};
    const double milliseconds = 1772330400000.0 + (86400000.0 * static_cast<double>(listing["jobs"].size()));
    listing["jobs"].push_back(
        {{"jobReference", {{"projectId", "p"}, {"jobId", job["job_id"]}}},
         {"configuration", {{"query", {{"query", job["query"]}}}}},
         {"statistics", {{"creationTime", milliseconds}, {"totalSlotMs", "60000"}, {"query", query}}}});
  }
  std::string utf16 = "\xFF\xFE";
  for (const char c : repeated(" ", 200'000) + jobs.dump(2)) utf16 += std::string{c, '\0'};
  for (const std::string& text :
       {lines, table, json::array({jobs}).dump(0), listing.dump(1), utf16, "\xEF\xBB\xBF" + lines})
    CHECK(run("audit -", text).out == expected);

  const std::string first = jobs[0].dump();
  for (const std::string& broken :
       {first.substr(0, 40), first.substr(0, first.find(':') + 1), std::string("{\"job_id\": 1,}"),
        std::string("warning"), std::string("{}")}) {
    const Outcome outcome = run("audit - --format json", formatted("{}\n{}\n{}", first, broken, lines));
    CHECK_MESSAGE(contains(outcome.err, "<stdin>:2:"), broken);
    CHECK(json::parse(outcome.out)["summary"]["broken"] == 1);
    CHECK(json::parse(outcome.out)["findings"][0]["runs"] == 3);
  }
  CHECK(contains(run("audit -", repeated(first + "\n", 100)).err, "exactly 100 jobs"));
  CHECK(run("audit -", "").status == 0);
  CHECK(run("audit -", "SELECT 1").status == 2);
  CHECK(run("audit nowhere.json").status == 2);
}

}  // namespace
}  // namespace prunelint::testing
