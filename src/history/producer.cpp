#include "history/producer.h"

#include "data/json.h"
#include "text/ascii.h"

namespace prunelint::history {
namespace {

std::string label(const Job& job, std::string_view key) {
  const auto found = job.labels.find(key);
  return found == job.labels.end() ? "" : found->second;
}

bool has_label_starting(const Job& job, std::string_view start) {
  const auto found = job.labels.lower_bound(start);
  return found != job.labels.end() && found->first.starts_with(start);
}

// Reads the node id from dbt's JSON comment, which is the query's first or last comment.
std::optional<std::string> dbt_node_in(std::string_view query) {
  for (const size_t start : {query.find("/*"), query.rfind("/*")}) {
    if (start == std::string_view::npos) continue;
    const std::string_view comment = trim(query.substr(start + 2, query.find("*/", start) - start - 2));
    if (!comment.starts_with('{') || comment.find("dbt") == std::string_view::npos) continue;
    try {
      const std::shared_ptr<const Document> json = parse_json(comment, "");
      if (json->root()["app"].text == "dbt") return json->root()["node_id"].text;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

// Takes the name from `model.package.name`. In a label the dots are lost, so the id stays whole.
std::string model_in(const std::string& node) {
  const size_t first = node.find('.');
  const size_t second = first == std::string::npos ? first : node.find('.', first + 1);
  return second == std::string::npos ? node : node.substr(second + 1);
}

}  // namespace

// A tool that writes the SQL comes before one that only starts it.
Producer producer_of(const Job& job) {
  const std::optional<std::string> node = dbt_node_in(job.query);
  if (node || job.labels.contains("dbt_invocation_id") || label(job, "app") == "dbt")
    return {"dbt", model_in(node.value_or(label(job, "node_id")))};
  const auto has_id = [&job](std::string_view start) {
    return job.id.starts_with(start) || job.parent_id.starts_with(start);
  };
  if (has_id("dataform-") || has_label_starting(job, "dataform_"))
    return {"dataform", label(job, "dataform_workflow_execution_action_id_name")};
  if (has_id("scheduled_query_") || label(job, "data_source_id") == "scheduled_query")
    return {"scheduled-query"};
  if (job.labels.contains("airflow-dag"))
    return {"airflow", label(job, "airflow-dag") + (job.labels.contains("airflow-task") ? "." : "") +
                           label(job, "airflow-task")};
  if (has_id("airflow_")) return {"airflow"};
  if (has_label_starting(job, "looker-context-") || label(job, "requestor") == "looker_studio" ||
      job.query.find("-- Looker Query Context") != std::string::npos)
    return {"looker"};
  return {has_id("bquxjob_") ? "console" : kOtherProducer};
}

}  // namespace prunelint::history
