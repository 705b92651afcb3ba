#include "history/job.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "history/row.h"
#include "text/ascii.h"

namespace prunelint::history {
namespace {

// Most of a job's record is stage timings, which are skipped.
bool is_of_use(const std::vector<std::string>& path, std::string_view key) {
  if (std::ranges::find(path, "job_stages") == path.end() &&
      std::ranges::find(path, "queryPlan") == path.end())
    return key != "timeline";
  return key == "steps" || key == "kind" || key == "substeps" || key == "records_read" ||
         key == "recordsRead";
}

std::string table_in(const DataNode& node) {
  std::string name = node.text;
  if (node.kind == DataNode::Kind::kMap)
    name = dotted(either(node["project_id"], node["projectId"]),
                  either(node["dataset_id"], node["datasetId"]), either(node["table_id"], node["tableId"]));
  std::ranges::replace(name, ':', '.');
  return table_key(name);
}

// A struct may be JSON in a string, where NULL is the word `null`, or a name that is spelled out.
const DataNode& struct_in(Row& row, const DataNode& node) {
  return node.text.starts_with('{') || node.text.starts_with('[') || node.text == "null" ? row.nested(node)
                                                                                         : node;
}

const DataNode& struct_in(Row& row, const DataNode&& node) = delete;

void add_plan(Row& row, const DataNode& stages, Job& job) {
  for (const DataNode* stage : row.nested(stages).items) {
    for (const DataNode* step : (*stage)["steps"].items) {
      if (!job.plan) job.plan.emplace();
      if ((*step)["kind"].text != "READ") continue;
      job.plan->push_back(read_from((*step)["substeps"].texts()));
      job.plan->back().stage_records =
          row.count(either((*stage)["records_read"], (*stage)["recordsRead"])).value_or(0);
    }
  }
}

void add_tables(Row& row, const DataNode& destination, const DataNode& referenced, Job& job) {
  job.destination = table_in(struct_in(row, destination));
  if (without_first_part(job.destination).starts_with('_') && last_part(job.destination).starts_with("anon"))
    job.destination.clear();
  for (const DataNode* table : struct_in(row, referenced).items) job.referenced.push_back(table_in(*table));
}

void add_labels(const DataNode& labels, Job& job) {
  for (const DataNode* label : labels.items) job.labels[(*label)["key"].text] = (*label)["value"].text;
  for (const auto& [key, value] : labels.entries) job.labels[key->text] = value->text;
}

// A job that was stopped may be billed for what it had read.
bool has_run(const DataNode& state, const DataNode& error, const DataNode& cache_hit) {
  const std::string& reason = error.kind == DataNode::Kind::kMap ? error["reason"].text : error.text;
  return (state.is_null() || state.text == "DONE") && !is_true(cache_hit) &&
         (reason == "stopped" || (reason.empty() && error["message"].is_null()));
}

// Load and export jobs name the free pool that they run in.
bool is_reservation(const DataNode& id) {
  return !id.text.empty() && id.text != "default-pipeline" && id.text != "unreserved";
}

Job job_in_resource(Row& row) {
  const DataNode& settings = row["configuration"];
  const DataNode& statistics = row["statistics"];
  const DataNode& query = statistics["query"];
  Job job{row["jobReference"]["jobId"].text, row["jobReference"]["projectId"].text,
          statistics["parentJobId"].text,    row["user_email"].text,
          settings["query"]["query"].text,   query["statementType"].text};
  job.created = row.time(statistics["creationTime"]);
  job.bytes_billed = row.count(query["totalBytesBilled"]);
  job.slot_ms = row.count(either(statistics["totalSlotMs"], query["totalSlotMs"])).value_or(0);
  job.is_reserved = is_reservation(either(statistics["reservation_id"], statistics["reservationId"]));
  job.is_query = !query.is_null() || !settings["query"].is_null();
  job.has_run = !is_true(settings["dryRun"]) &&
                has_run(either(row["status"]["state"], row["state"]),
                        either(row["status"]["errorResult"], row["errorResult"]), query["cacheHit"]);
  const DataNode& writing = either(settings["query"], either(settings["load"], settings["copy"]));
  add_tables(row, writing["destinationTable"], query["referencedTables"], job);
  add_labels(settings["labels"], job);
  add_plan(row, query["queryPlan"], job);
  return job;
}

Job job_in_row(Row& row) {
  Job job{row["job_id"].text,     row["project_id"].text, row["parent_job_id"].text,
          row["user_email"].text, row["query"].text,      row["statement_type"].text};
  job.query_hash = row.nested(row["query_info"])["query_hashes"]["normalized_literals"].text;
  for (const char* key :
       {"normalized_literals", "query_hash", "query_info.query_hashes.normalized_literals"}) {
    if (job.query_hash.empty()) job.query_hash = row[key].text;
  }
  job.created = row.time(either(row["creation_time"], row["start_time"]));
  job.bytes_billed = row.count(row["total_bytes_billed"]);
  job.slot_ms = row.count(row["total_slot_ms"]).value_or(0);
  job.is_reserved = is_reservation(row["reservation_id"]);
  job.is_query = row["job_type"].is_null() || row["job_type"].text == "QUERY";
  job.has_run = has_run(row["state"], struct_in(row, row["error_result"]), row["cache_hit"]);
  add_tables(row, row["destination_table"], row["referenced_tables"], job);
  add_labels(row.nested(row["labels"]), job);
  add_plan(row, row["job_stages"], job);
  return job;
}

}  // namespace

Job job_from(const RecordReader& reader, const Record& record) {
  Row row(reader, record, {is_of_use});
  Job job = row["jobReference"].is_null() ? job_in_row(row) : job_in_resource(row);
  if (job.id.empty()) row.refuse("this is no job: it has neither `job_id` nor `jobReference`");
  // Every job has a time, and a row of sums has little but its label and its numbers.
  const bool lacks_time = !job.created && std::ranges::count(reader.header(), "creation_time") > 0;
  if (!reader.is_json() && job.query.empty() && job.statement_type.empty() &&
      (lacks_time || lower_case(job.id).find("total") != std::string::npos))
    row.refuse("this is no job: it looks like a spreadsheet's row of totals");
  return job;
}

}  // namespace prunelint::history
