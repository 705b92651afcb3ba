#include <algorithm>

#include "catalog/ddl.h"
#include "history/exported_tables.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::history {
namespace {

using Layout = Partitioning::Kind;

void add_column(Table& table, const std::string& name, std::string_view type) {
  const std::string_view head = trim(type.substr(0, type.find_first_of("<(")));
  table.columns.push_back({name, type_named(head), fixed_width(head)});
  table.all_columns_known = true;
}

void add_fields(Table& table, const DataNode& fields) {
  for (const DataNode* field : fields.items)
    add_column(table, (*field)["name"].text,
               same_name((*field)["mode"].text, "repeated") ? "ARRAY" : (*field)["type"].text);
}

// Terraform writes a block as a list of at most one.
const DataNode& block(const DataNode& node) {
  if (node.kind != DataNode::Kind::kList) return node;
  return node.items.empty() ? node[""] : *node.items[0];
}

const DataNode& block(const DataNode&& node) = delete;

// The API, Terraform and metadata.yaml agree but for the case of their keys.
void add_layout(Table& table, const DataNode& node) {
  const DataNode& time = block(either(node["timePartitioning"], node["time_partitioning"]));
  const DataNode& range = block(either(node["rangePartitioning"], node["range_partitioning"]));
  const std::string& column = (time.is_null() ? range : time)["field"].text;
  const bool has_column = !column.empty() && !time["field"].is_null() && !same_name(column, kPartitionTime);
  const TimeUnit grain = grain_named(time["type"].text).value_or(TimeUnit::kDay);
  table.partitioning.emplace();
  if (!time.is_null())
    table.partitioning = {Layout::kIngestionTime, std::string(kPartitionTime), Type::kTimestamp, grain};
  if (has_column) table.partitioning = {Layout::kTimeColumn, column, Type::kUnknown, grain};
  if (time.is_null() && !range.is_null())
    table.partitioning = {Layout::kIntegerRange, column, Type::kInt64, grain,
                          parse_integer(block(range["range"])["interval"].text).value_or(0)};
  const DataNode& clustering = node["clustering"];
  table.cluster_by = (clustering.kind == DataNode::Kind::kMap ? clustering["fields"] : clustering).texts();
  for (const DataNode* place : {&node, &time}) {
    const DataNode& required =
        either((*place)["requirePartitionFilter"], (*place)["require_partition_filter"]);
    table.requires_partition_filter = table.requires_partition_filter == true || is_true(required);
  }
}

// A view or an external table has no partitions of its own, and no size.
bool is_stored(const DataNode& type) {
  const std::string name = lower_case(type.text);
  return name != "view" && name != "external";
}

Table table_in_resource(Row& row) {
  const DataNode& reference = row["tableReference"];
  Table table{dotted(reference["projectId"], reference["datasetId"], reference["tableId"])};
  if (!is_stored(row["type"])) return table;
  add_fields(table, row["schema"]["fields"]);
  add_layout(table, row.root());
  // The sizes of one partition say nothing of the whole.
  if (const size_t dollar = table.name.find('$'); dollar != std::string::npos) {
    table.name.resize(dollar);
    return table;
  }
  table.bytes = row.count(either(row["numBytes"], row["numTotalLogicalBytes"]));
  table.rows = row.count(row["numRows"]);
  table.partition_count = row.count(row["numPartitions"]);
  table.modified = row.time(row["lastModifiedTime"]);
  return table;
}

Table table_in_terraform(Row& row, const DataNode& attributes) {
  Table table{dotted(attributes["project"], attributes["dataset_id"], attributes["table_id"])};
  if (!is_stored(attributes["type"]) || !attributes["view"].items.empty()) return table;
  add_fields(table, row.nested(attributes["schema"]));
  add_layout(table, attributes);
  // Terraform's state keeps the size from when the table was made, which is usually zero.
  if (row.count(attributes["num_bytes"]) > 0) {
    table.bytes = row.count(attributes["num_bytes"]);
    table.rows = row.count(attributes["num_rows"]);
  }
  return table;
}

// `module` is a state file, or a module in the output of `terraform show -json`.
void add_terraform_tables(Row& row, const DataNode& module, std::vector<Table>& tables) {
  for (const DataNode* resource : module["resources"].items) {
    if ((*resource)["type"].text != "google_bigquery_table") continue;
    if (!(*resource)["values"].is_null()) tables.push_back(table_in_terraform(row, (*resource)["values"]));
    for (const DataNode* instance : (*resource)["instances"].items)
      tables.push_back(table_in_terraform(row, (*instance)["attributes"]));
  }
  for (const DataNode* child : module["child_modules"].items) add_terraform_tables(row, *child, tables);
}

Table table_in_dbt_catalog(Row& row, const DataNode& node) {
  const DataNode& about = node["metadata"];
  Table table{dotted(about["database"], about["schema"], about["name"])};
  if (!is_stored(about["type"])) return table;
  std::vector<DataNode::Entry> columns = node["columns"].entries;
  std::ranges::stable_sort(columns, {},
                           [&row](const DataNode::Entry& each) { return row.count((*each.value)["index"]); });
  for (const auto& [name, column] : columns) {
    if (name->text.find('.') == std::string::npos) add_column(table, name->text, (*column)["type"].text);
  }
  const auto stat = [&node](std::string_view name) -> const DataNode& {
    return node["stats"][name]["value"];
  };
  table.bytes = row.count(stat("num_bytes"));
  table.rows = row.count(stat("num_rows"));
  table.partition_count = row.count(stat("date_shards"));
  for (std::string_view rest = stat("clustering_fields").text; !rest.empty();) {
    const std::string_view field = rest.substr(0, rest.find(','));
    if (!table.cluster_by) table.cluster_by.emplace();
    table.cluster_by->emplace_back(trim(field));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  }
  // This export records no grain, and may omit ingestion-time partitioning.
  const std::string& column = stat("partitioning_type").text;
  const TableColumn* declared = table.column(column);
  const Layout kind =
      declared != nullptr && declared->type == Type::kInt64 ? Layout::kIntegerRange : Layout::kTimeColumn;
  table.partitioning = column.empty() ? Partitioning() : Partitioning{kind, column};
  if (same_name(column, kPartitionTime) || same_name(column, kPartitionDate))
    table.partitioning = parse_partitioning(column);
  table.partitioning->tentative = true;
  return table;
}

Table table_in_ddl(Row& row) {
  const auto map = std::make_shared<SourceMap>(std::make_shared<SourceFile>("", row["ddl"].text));
  const std::vector<TablePtr> declared = declared_tables(map->file()->text(), map);
  Table table = declared.empty() ? Table() : *declared[0];
  if (table.partitioning) table.partitioning->declared = {};
  return table;
}

// The row comes from TABLES, TABLE_STORAGE or PARTITIONS, or from a join of them.
Table table_in_row(Row& row) {
  Table table = table_in_ddl(row);
  const std::string name = dotted(either(row["table_catalog"], row["project_id"]),
                                  either(row["table_schema"], row["dataset_id"]), row["table_name"]);
  table.name = row["partition_id"].is_null() ? name : name + "$" + row["partition_id"].text;
  if (!is_stored(row["table_type"])) return table;
  if (!row["ddl"].text.empty() && !table.partitioning && table.like.empty() && !table.view)
    row.warn(formatted("the `ddl` of `{}` cannot be read, so its layout is not known", excerpt(name)));
  table.bytes = row.count(row["total_logical_bytes"]);
  table.rows = row.count(row["total_rows"]);
  table.partition_count = row.count(row["total_partitions"]);
  table.modified = row.time(either(row["last_modified_time"], row["storage_last_modified_time"]));
  const bool lacks_id =
      row["partition_id"].is_null() && !either(row["last_modified_time"], row["storage_tier"]).is_null();
  // An empty table also reports no partitions, so a count of 0 is evidence only if the table has bytes.
  if (!table.partitioning && table.bytes > 0 && table.partition_count.value_or(lacks_id ? 0 : 1) == 0)
    table.partitioning = {.tentative = true};
  return table;
}

}  // namespace

bool read_tables(Row& row, std::vector<Table>& tables) {
  if (!row["tableReference"].is_null()) {
    tables.push_back(table_in_resource(row));
  } else if (!row["table_name"].is_null()) {
    if (!is_true(row["deleted"])) tables.push_back(table_in_row(row));
  } else if (!row["terraform_version"].is_null() || !row["resources"].is_null()) {
    add_terraform_tables(row, either(row["values"]["root_module"], row.root()), tables);
  } else if (!row["nodes"].is_null() &&
             row["metadata"]["dbt_schema_version"].text.find("manifest") == std::string::npos) {
    for (const char* section : {"nodes", "sources"}) {
      for (const auto& [id, node] : row[section].entries) tables.push_back(table_in_dbt_catalog(row, *node));
    }
  } else {
    return false;
  }
  return true;
}

Table table_in_metadata(const DataNode& metadata, std::string_view absolute_path) {
  const auto next_folder = [&absolute_path] {
    absolute_path = absolute_path.substr(0, std::min(absolute_path.rfind('/'), absolute_path.size()));
    return absolute_path.substr(absolute_path.rfind('/') + 1);
  };
  const std::string_view name = next_folder();
  const std::string_view dataset = next_folder();
  const std::string_view project = next_folder();
  Table table{next_folder() == "sql" ? formatted("{}.{}.{}", project, dataset, name)
                                     : formatted("{}.{}", dataset, name)};
  if (metadata["bigquery"].is_null()) return table;
  add_layout(table, metadata["bigquery"]);
  table.partitioning->tentative = table.partitions() == nullptr;
  return table;
}

}  // namespace prunelint::history
