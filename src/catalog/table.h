#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/stored_partition.h"
#include "syntax/builtins.h"
#include "text/source_file.h"

namespace prunelint {

class View;
struct Procedure;

inline constexpr std::string_view kPartitionTime = "_PARTITIONTIME";
inline constexpr std::string_view kPartitionDate = "_PARTITIONDATE";
inline constexpr std::string_view kTableSuffix = "_TABLE_SUFFIX";

struct Partitioning {
  // kUnreadable: declared, but in a form that says nothing, such as a template hole.
  enum class Kind : uint8_t { kNone, kUnreadable, kTimeColumn, kIngestionTime, kIntegerRange, kShards };

  Kind kind = Kind::kNone;
  std::string column;
  // What the expression implies. DATE(x) leaves TIMESTAMP and DATETIME open.
  Type type = Type::kUnknown;
  Grain grain = Grain::kDay;
  int64_t range_width = 0;  // 0 when not a literal
  Location declared;
  bool tentative = false;  // its source leaves something out, so a weaker one that knows more counts
};

struct TableColumn {
  std::string name;
  Type type = Type::kUnknown;
  int width = 0;  // in bytes; 0 if it varies or is not known
};

// What one declaration, or several laid over each other, says of a table. Absent means not said.
struct Table {
  std::string name;
  std::optional<Partitioning> partitioning;
  std::optional<std::vector<std::string>> cluster_by;
  std::vector<TableColumn> columns;
  bool all_columns_known = false;
  std::optional<bool> requires_partition_filter;
  bool rebuilt = false;         // by CREATE OR REPLACE ... AS, so it may well hold just one run's batch
  bool loaded_by_name = false;  // a framework lists the columns, whatever their order
  bool in_any_dataset = false;  // its dataset is not known, and no source shares its name
  std::string like;             // the table whose layout LIKE, COPY or CLONE takes
  std::shared_ptr<const View> view;
  bool is_opaque_view = false;  // where it is read as a table, its query could not be

  // A procedure is declared and looked up like a table, under a key of its own.
  std::shared_ptr<const Procedure> procedure;

  std::optional<int64_t> bytes;
  std::optional<int64_t> rows;
  std::optional<int64_t> partition_count;
  std::optional<Micros> modified;
  std::shared_ptr<const std::vector<StoredPartition>> stored;  // by id
  std::optional<Micros> late_data;
  std::optional<bool> stable_partition;
  std::optional<std::string> full_scan;

  bool layout_known() const { return partitioning && partitioning->kind != Partitioning::Kind::kUnreadable; }
  // Null unless the table is known to have partitions or shards.
  const Partitioning* partitions() const {
    return partitioning && partitioning->kind > Partitioning::Kind::kUnreadable ? &*partitioning : nullptr;
  }
  bool is_unpartitioned() const { return layout_known() && partitions() == nullptr; }
  bool is_sharded() const { return partitioning && partitioning->kind == Partitioning::Kind::kShards; }
  bool has_size() const { return bytes || rows; }
  bool clustered() const { return cluster_by && !cluster_by->empty(); }
  const TableColumn* column(std::string_view column_name) const;
  Type partition_type() const;

  // Takes from `weaker` each field that this table leaves unsaid.
  void fill_from(const Table& weaker);
};

// "partitioned by day on `day`, clustered by `id`"
std::string describe_layout(const Table& table);

using TablePtr = std::shared_ptr<const Table>;

}  // namespace prunelint
