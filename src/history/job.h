// A job, from a row of INFORMATION_SCHEMA.JOBS or from the REST API.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/records.h"
#include "history/plan.h"

namespace prunelint::history {

struct Job {
  std::string id;
  std::string project;
  std::string parent_id;
  std::string user;
  std::string query;
  std::string statement_type;
  std::string query_hash;
  std::string destination;  // empty for a query's own hidden result
  std::vector<std::string> referenced;
  std::map<std::string, std::string, std::less<>> labels;
  std::optional<Micros> created;
  std::optional<int64_t> bytes_billed;
  int64_t slot_ms = 0;
  bool is_query = true;
  bool is_reserved = false;  // It ran on reserved slots, so its bytes are not what was paid for.
  bool has_run = true;       // The job is done, did not fail and was not answered from the cache.
  std::optional<std::vector<PlanRead>> plan;
};

// Throws InputError, naming the record's line.
Job job_from(const RecordReader& reader, const Record& record);

}  // namespace prunelint::history
