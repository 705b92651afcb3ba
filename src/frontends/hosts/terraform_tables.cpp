#include "frontends/hosts/terraform_tables.h"

#include "catalog/calendar.h"
#include "data/json.h"
#include "syntax/builtins.h"
#include "text/ascii.h"
#include "text/errors.h"

namespace prunelint::hosts {
namespace {

void add_column(Table& table, std::string_view name, std::string_view type, std::string_view mode) {
  const std::string_view own = same_name(type, "INTEGER") ? "INT64" : type;
  if (!name.empty())
    table.columns.push_back(
        {std::string(name), same_name(mode, "REPEATED") ? Type::kOther : type_named(own)});
}

void add_columns(const Value& schema, Table& table) {
  for (const Value& column : schema.items)
    add_column(table, column["name"].word(), column["type"].word(), column["mode"].word());
  if (!schema.is_text()) return;
  try {
    const std::shared_ptr<const Document> columns = parse_json(schema.text.text(), table.name);
    for (const DataNode* column : columns->root().items)
      add_column(table, (*column)["name"].text, (*column)["type"].text, (*column)["mode"].text);
  } catch (const InputError&) {
    table.columns.clear();  // A template has left the schema open, and the layout holds without it.
  }
}

Partitioning partitioning_of(const Value& resource, const SourceMap& map) {
  using Kind = Partitioning::Kind;
  const Value* by_time = resource.find("time_partitioning");
  const Value* block = by_time != nullptr ? by_time : resource.find("range_partitioning");
  if (block == nullptr)
    return {.kind =
                resource.find("external_data_configuration") != nullptr ? Kind::kUnreadable : Kind::kNone};
  const std::optional<TimeUnit> grain = grain_named((*block)["type"].word());
  const bool has_field = block->find("field") != nullptr;
  if (block->kind == Value::Kind::kUnknown || (has_field && (*block)["field"].word().empty()) ||
      (by_time != nullptr && !grain))
    return {.kind = Kind::kUnreadable};
  return {.kind = by_time == nullptr ? Kind::kIntegerRange
                                     : (has_field ? Kind::kTimeColumn : Kind::kIngestionTime),
          .column = std::string(has_field ? (*block)["field"].word() : kPartitionTime),
          .type = by_time == nullptr ? Type::kInt64 : (has_field ? Type::kUnknown : Type::kTimestamp),
          .grain = grain.value_or(TimeUnit::kDay),
          .range_width = parse_integer((*block)["range"]["interval"].word()).value_or(0),
          .declared = map.locate(block->source.substr(0, block->source.find(' '))).value_or(Location())};
}

}  // namespace

std::string qualified_name(const Value& resource, std::string_view own_part) {
  if (resource[own_part].word().empty()) return {};
  Value name;
  name.fill(resource["dataset_id"], {});
  std::string text = std::string(name.text.text()).append(".").append(resource[own_part].word());
  // The default of a variable is most often a stand-in, and the name then has to match any project.
  if (const Value& project = resource["project"]; !project.word().empty() && !project.is_replaceable)
    text.insert(0, std::string(project.word()) + ".");
  std::erase_if(text, [](char c) { return c == '`' || c == '\\' || is_space(c); });
  return text;
}

Table table_of(const Value& resource, const SourceMap& map) {
  Table table{qualified_name(resource, "table_id"), partitioning_of(resource, map)};
  add_columns(resource["schema"], table);
  if (const Value* clustering = resource.find("clustering");
      clustering == nullptr || clustering->kind == Value::Kind::kList) {
    table.cluster_by.emplace();
    for (const Value& column : resource["clustering"].items) table.cluster_by->emplace_back(column.word());
  }
  table.requires_partition_filter =
      resource["require_partition_filter"].word() == "true" ||
      resource["time_partitioning"]["require_partition_filter"].word() == "true";
  return table;
}

}  // namespace prunelint::hosts
