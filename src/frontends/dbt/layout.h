// A table's layout, from a model's config or from `meta`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

// dbt's `partition_by`, with its defaults filled in.
struct PartitionBy {
  std::string field;  // It is empty if the field or any other part is unknown.
  std::string type = "date";
  std::string grain = "day";
  std::string range_start = "0";
  int64_t range_width = 0;
  bool ingestion_time = false;
  bool copies = false;

  // Returns the name of the partition column in the target table.
  std::string_view column() const { return ingestion_time ? kPartitionTime : field; }
  Partitioning partitioning() const;
  // dbt tests for `int64` by a substring, so `int` passes.
  bool has_unknown_type() const {
    return type != "date" && type != "datetime" && type != "timestamp" &&
           std::string_view("int64").find(type) == std::string_view::npos;
  }
};

// Returns nothing if the value is not set.
std::optional<PartitionBy> partition_by(const jinja::Value& value);

// Adds the layout that dbt gives the table when it builds it.
void add_configured_layout(const Config& config, Table& table);

// Fills in what the table lacks from the `[tables]` keys in `meta` or `meta.prunelint`, written in `file`.
void add_meta(const jinja::Value& meta, const SourcePtr& file, const ProjectFiles& files, Table& table);

}  // namespace prunelint::dbt
