#include "commands/export_sql.h"

#include <algorithm>

#include "catalog/quantities.h"
#include "text/ascii.h"
#include "text/files.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr const char* kTables =
    R"sql(-- It needs bigquery.tables.get and .list, and the same of routines, as roles/bigquery.metadataViewer gives.
-- For sizes, export `partitions` too, or ask for this query with --sizes.
SELECT table_catalog, table_schema, table_name, table_type, ddl
FROM `region-{0}`.INFORMATION_SCHEMA.TABLES
)sql";

constexpr const char* kSizedTables =
    R"sql(-- It needs bigquery.tables.get and .list, and the same of routines, as roles/bigquery.metadataViewer gives.
-- TABLE_STORAGE is off by default. An administrator turns it on as follows, and it fills in about a day:
--   ALTER PROJECT `<project>` SET OPTIONS (`region-{0}.enable_info_schema_storage` = TRUE)
SELECT table_catalog, table_schema, table_name, t.table_type, t.ddl,
  s.total_rows, s.total_partitions, s.total_logical_bytes, s.storage_last_modified_time
FROM `region-{0}`.INFORMATION_SCHEMA.TABLES AS t
LEFT JOIN (SELECT * FROM `region-{0}`.INFORMATION_SCHEMA.TABLE_STORAGE WHERE NOT deleted) AS s
  USING (table_catalog, table_schema, table_name)
)sql";

constexpr const char* kPartitions = R"sql(-- One query covers one dataset of at most 1,000 tables.
-- It needs bigquery.tables.get, .list and .getData, as roles/bigquery.dataViewer gives.
SELECT table_catalog, table_schema, table_name, partition_id, total_rows, total_logical_bytes, last_modified_time
FROM `{0}`.INFORMATION_SCHEMA.PARTITIONS
)sql";

constexpr const char* kJobs =
    R"sql(-- It needs bigquery.jobs.listAll on the project, as roles/bigquery.resourceViewer gives.
SELECT job_id, project_id, parent_job_id, user_email, creation_time, job_type, statement_type, state,
  cache_hit, total_bytes_billed, total_slot_ms, reservation_id, query,
  query_info.query_hashes.normalized_literals,
  -- As JSON, these also fit a CSV file.
  TO_JSON_STRING(error_result) AS error_result,
  TO_JSON_STRING(destination_table) AS destination_table,
  TO_JSON_STRING(referenced_tables) AS referenced_tables,
  TO_JSON_STRING(labels) AS labels,
  TO_JSON_STRING(ARRAY(
    SELECT AS STRUCT stage.records_read,
      ARRAY(SELECT AS STRUCT step.kind, step.substeps FROM UNNEST(stage.steps) AS step WHERE step.kind = 'READ') AS steps
    FROM UNNEST(job_stages) AS stage
  )) AS job_stages
FROM `region-{0}`.INFORMATION_SCHEMA.JOBS
WHERE creation_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL {1} DAY)
  AND state = 'DONE'
  -- Every write is kept, so that a load shows after its fix too. Scripts name the producers of their jobs.
  AND (job_type IN ('LOAD', 'COPY')
    OR statement_type IN ('MERGE', 'UPDATE', 'DELETE', 'INSERT', 'CREATE_TABLE_AS_SELECT', 'SCRIPT')
    OR total_bytes_billed >= {2})
)sql";

void require_name(std::string_view option, const std::string& name) {
  const auto fits = [](char c) { return is_word_char(c) || c == '-' || c == '.'; };
  if (name.empty() || !std::ranges::all_of(name, fits))
    throw InputError(formatted("{}: `{}` may hold only letters, digits, dots, dashes and underscores", option,
                               excerpt(name)));
}

}  // namespace

std::string export_instructions(const ExportRequest& request) {
  require_name("--region", request.region);
  require_name("--dataset", request.dataset);
  const std::string region = lower_case(request.region.substr(request.region.starts_with("region-") ? 7 : 0));
  const std::optional<int64_t> least = parse_bytes(request.min_bytes);
  if (!least)
    throw InputError(
        formatted("--min-bytes: `{}` is not a size such as \"1 GiB\"", excerpt(request.min_bytes)));
  if (request.kind == "schedules")
    return formatted(
        "# Run this, and then `prunelint check schedules.json`.\n"
        "# It needs bigquery.transfers.get on the project, as roles/bigquery.user gives.\n"
        "bq ls --transfer_config --transfer_location={} --max_results=1000 --format=json > schedules.json\n",
        region);
  const std::string command = formatted(
      "-- Save this as {0}.sql, and run:\n"
      "--   bq query --use_legacy_sql=false --format=json --max_rows=100000000 < {0}.sql > {0}.json\n"
      "-- Then give {0}.json to `{1}`. Any query needs bigquery.jobs.create, as roles/bigquery.jobUser "
      "gives.\n",
      request.kind, request.kind == "jobs" ? "prunelint audit" : "--catalog");
  if (request.kind == "jobs") return command + formatted(kJobs, region, request.days, *least);
  return command + (request.kind == "tables"
                        ? (request.sizes ? formatted(kSizedTables, region) : formatted(kTables, region))
                        : formatted(kPartitions, request.dataset));
}

}  // namespace prunelint
