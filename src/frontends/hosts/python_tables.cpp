#include "frontends/hosts/python_tables.h"

#include <algorithm>

#include "catalog/calendar.h"
#include "catalog/table_name.h"
#include "text/format.h"

namespace prunelint::hosts {
namespace {

// `Table(QUOTES)` and f"MERGE `{QUOTES}`" name one table, if the module binds `QUOTES` once.
std::string name_from(const Value& given) {
  Value name;
  name.fill(given, {});
  const bool is_one_value = !given.is_replaceable && !given.bindings.empty() &&
                            std::ranges::all_of(given.bindings, is_module_level);
  return is_one_value || !is_all_template(name.text.text()) ? table_key(name.text.text()) : "";
}

std::string name_of_table(const Value& call) {
  if (call.callee == "Table" && !call.items.empty()) return name_from(call.items[0]);
  const Value& reference = call["table_resource"]["tableReference"];
  const std::string_view dataset =
      (call.find("dataset_id") != nullptr ? call["dataset_id"] : reference["datasetId"]).word();
  const std::string_view table =
      (call.find("table_id") != nullptr ? call["table_id"] : reference["tableId"]).word();
  return dataset.empty() || table.empty() ? "" : formatted("{}.{}", dataset, table);
}

// The client's own type is `TimePartitioningType.DAY`.
std::optional<TimeUnit> grain_of(const Value& partitions) {
  const Value& type = partitions[partitions.find("type") != nullptr ? "type" : "type_"];
  if (type.source.empty()) return TimeUnit::kDay;
  return grain_named(type.is_text() ? type.word() : type.source.substr(type.source.rfind('.') + 1));
}

}  // namespace

std::vector<TablePtr> tables_made_in(const PythonModule& module, const SourcePtr& file) {
  std::vector<TablePtr> tables;
  for (const Value& call : module.calls) {
    const Value& partitions = call.find("time_partitioning") != nullptr
                                  ? call["time_partitioning"]
                                  : call["table_resource"]["timePartitioning"];
    const std::optional<TimeUnit> grain = grain_of(partitions);
    if (partitions["field"].word().empty() || !grain) continue;
    Table table{name_of_table(call)};
    if (table.name.empty()) continue;
    table.partitioning = {.kind = Partitioning::Kind::kTimeColumn,
                          .column = std::string(partitions["field"].word()),
                          .grain = *grain,
                          .declared = {file, span_in(partitions.source, file->text())},
                          .tentative = true};
    if (const Value* clustering = call.find("clustering_fields");
        clustering != nullptr && !clustering->items.empty()) {
      table.cluster_by.emplace();
      for (const Value& column : clustering->items) table.cluster_by->emplace_back(column.word());
    }
    tables.push_back(std::make_shared<const Table>(std::move(table)));
  }
  return tables;
}

}  // namespace prunelint::hosts
