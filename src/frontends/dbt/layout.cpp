#include "frontends/dbt/layout.h"

#include <algorithm>

#include "catalog/ddl.h"
#include "catalog/quantities.h"
#include "frontends/dbt/data_values.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

const Value& member(const Value& dict, std::string_view key) {
  static const Value kUnset;
  const Value* value = dict.dict() != nullptr ? dict.dict()->find(key) : nullptr;
  return value != nullptr ? *value : kUnset;
}

std::string word_in(const Value& value, const std::string& usual) {
  return value.is_absent() ? usual : lower_case(name_part(value));
}

Location place_of(std::string_view at, const SourcePtr& file) {
  return file && at.data() != nullptr && lies_within(at, file->text())
             ? Location{file, span_in(at, file->text())}
             : Location();
}

std::vector<std::string> column_names(const Value& value) {
  std::vector<std::string> names;
  for (const Value& item : items_in(value)) names.push_back(name_part(item));
  return names;
}

std::optional<Partitioning> stated_partitioning(const Value& value) {
  if (value.text() == nullptr) {
    const std::optional<PartitionBy> given = partition_by(value);
    return given && !given->field.empty() ? std::optional(given->partitioning()) : std::nullopt;
  }
  std::optional<Partitioning> parsed = parse_partitioning(value.characters());
  // People often name a TIMESTAMP column without DATE(), so a bare name implies no type.
  if (parsed && parsed->kind == Partitioning::Kind::kTimeColumn &&
      same_name(parsed->column, trim(value.characters())))
    parsed->type = Type::kUnknown;
  return parsed;
}

// Returns a description of the expected value, or nothing if the value is accepted.
std::string_view add_stated(std::string_view key, const Value& value, Table& table) {
  if (key == "partition_by") {
    table.partitioning = stated_partitioning(value);
    return table.partitioning ? "" : "as in DDL, such as \"DATE(event_ts)\", or as in a model's config";
  }
  if (key == "cluster_by") table.cluster_by = column_names(value);
  if (key == "full_scan" && value.text() != nullptr) table.full_scan = value.characters();
  if (key == "changed_at") return (table.changed_at = name_part(value)).empty() ? "the name of a column" : "";
  if (key == "late_data")
    return (table.late_data = parse_duration(value.characters())) ? "" : "a duration such as \"72h\"";
  if (key == "bytes") return (table.bytes = parse_bytes(name_part(value))) ? "" : "a size such as \"500 MB\"";
  if (key == "require_partition_filter" || key == "stable_partition") {
    if (value.boolean() == nullptr) return "true or false";
    (key == "stable_partition" ? table.stable_partition : table.requires_partition_filter) = *value.boolean();
  }
  return key == "full_scan" && !table.full_scan ? "a string that gives the reason" : "";
}

}  // namespace

Partitioning PartitionBy::partitioning() const {
  using Kind = Partitioning::Kind;
  const Type named = type_named(type);
  const std::optional<TimeUnit> unit = grain_named(grain);
  if (field.empty() || !unit) return {Kind::kUnreadable};
  if (ingestion_time) return {Kind::kIngestionTime, std::string(kPartitionTime), Type::kTimestamp, *unit};
  if (named == Type::kInt64) return {Kind::kIntegerRange, field, named, TimeUnit::kDay, range_width};
  return is_temporal(named) ? Partitioning{Kind::kTimeColumn, field, named, *unit}
                            : Partitioning{Kind::kUnreadable};
}

std::optional<PartitionBy> partition_by(const Value& value) {
  if (items_in(value).empty()) return std::nullopt;
  PartitionBy result;
  result.type = word_in(member(value, "data_type"), result.type);
  result.grain = word_in(member(value, "granularity"), result.grain);
  result.range_start = word_in(member(member(value, "range"), "start"), result.range_start);
  result.range_width = parse_integer(name_part(member(member(value, "range"), "interval"))).value_or(0);
  const auto is_on = [&value](std::string_view key) { return word_in(member(value, key), "") == "true"; };
  result.ingestion_time = is_on("time_ingestion_partitioning");
  result.copies = is_on("copy_partitions");
  const std::string field = name_part(member(value, "field"));
  const auto is_word = [](const std::string& text) { return std::ranges::all_of(text, is_word_char); };
  const bool is_whole = value.dict() != nullptr && value.dict()->rest.empty() &&
                        jinja::is_known(member(value, "time_ingestion_partitioning"));
  if (is_whole && is_word(field) && is_word(result.type) && is_word(result.grain)) result.field = field;
  return result;
}

void add_configured_layout(const Config& config, Table& table) {
  const ConfigEntry* entry = config.find("partition_by");
  if (const std::optional<PartitionBy> given = partition_by(config["partition_by"])) {
    table.partitioning = given->partitioning();
    table.partitioning->declared = place_of(entry->at, entry->file);
  } else if (!config.in_doubt) {
    table.partitioning.emplace();
  }
  if (!config.in_doubt || config.find("cluster_by") != nullptr)
    table.cluster_by = column_names(config["cluster_by"]);
  table.retention = retention_of(name_part(config["partition_expiration_days"]));
  if (config.is_on("require_partition_filter") && table.partitions() != nullptr)
    table.requires_partition_filter = true;
}

void add_meta(const Value& meta, const SourcePtr& file, const ProjectFiles& files, Table& table) {
  for (const Value* map : {&member(meta, "prunelint"), &meta}) {
    if (map->dict() == nullptr) continue;
    Table stated;
    for (const auto& [key, value] : map->dict()->entries) {
      if (!jinja::is_known(value) || value.is_absent()) continue;
      const std::string_view expected = add_stated(key.characters(), value, stated);
      if (key.characters() == "partition_by" && stated.partitioning)
        stated.partitioning->declared = place_of(origin_of(key), file);
      // Outside `prunelint`, the key may well be meant for something else.
      if (!expected.empty() && map != &meta && file)
        files.report(file, {formatted("`{}` must be {}", key.characters(), expected), origin_of(key), true});
    }
    table.fill_from(stated);
  }
}

}  // namespace prunelint::dbt
