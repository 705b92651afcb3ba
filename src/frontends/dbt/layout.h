// A table's layout, from a model's config or from `meta`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

// dbt's `partition_by`, with its defaults filled in.
struct PartitionBy {
  std::string field;  // empty if it, or another part, is not known
  std::string type = "date";
  std::string grain = "day";
  std::string range_start = "0";
  int64_t range_width = 0;
  bool ingestion_time = false;
  bool copies = false;

  // The name that the target has it under.
  std::string_view column() const { return ingestion_time ? kPartitionTime : field; }
  Partitioning partitioning() const;
};

// Nothing for a value that is not set.
std::optional<PartitionBy> partition_by(const jinja::Value& value);

// The layout that dbt gives a table that it builds.
void add_configured_layout(const Config& config, Table& table);

// The keys of `[tables]`, in `meta` or under `prunelint` in it. Those that the table has already are kept.
// `file` is where it is written.
void add_meta(const jinja::Value& meta, const SourcePtr& file, const ProjectFiles& files, Table& table);

// The types of a property file's or a manifest's `columns`.
void add_columns(const DataNode& columns, Table& table);

}  // namespace prunelint::dbt
