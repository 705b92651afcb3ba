#pragma once

#include <cstdint>
#include <functional>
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
  // kUnreadable means that partitioning is declared in a form that cannot be read, such as a template hole.
  enum class Kind : uint8_t { kNone, kUnreadable, kTimeColumn, kIngestionTime, kIntegerRange, kShards };

  Kind kind = Kind::kNone;
  std::string column;
  // The column type that the expression implies. It is unknown for DATE(x), where x may have two types.
  Type type = Type::kUnknown;
  TimeUnit grain = TimeUnit::kDay;
  int64_t range_width = 0;  // It is 0 unless the width is a literal.
  Location declared;
  bool is_date_of_column = false;  // It is `DATE(column)`.
  bool tentative = false;          // Its source is incomplete, so a weaker source that knows more wins.
};

struct TableColumn {
  std::string name;
  Type type = Type::kUnknown;
  int width = 0;              // in bytes; 0 if it varies or is not known
  bool is_described = false;  // Only documentation gives its type.
};

// What one or more merged declarations say of a table. An absent field is one that none of them states.
struct Table {
  std::string name;
  std::optional<Partitioning> partitioning;
  std::optional<std::vector<std::string>> cluster_by;
  std::vector<TableColumn> columns;
  bool all_columns_known = false;
  std::vector<std::vector<std::string>> keys;  // No two rows agree in all the columns of one of these.
  std::vector<std::string> required;           // These columns are never NULL.
  std::optional<bool> requires_partition_filter;
  bool may_require_partition_filter = false;  // Some file alters it so.
  std::optional<Micros> retention;            // Its partitions expire at this age.
  bool keeps_change_history = false;
  bool is_disputed = false;     // Two files declare it in different ways.
  bool is_altered = false;      // Some file changes its columns.
  bool is_alteration = false;   // It holds no more than what an ALTER TABLE changes.
  bool rebuilt = false;         // CREATE OR REPLACE ... AS builds it, so it may hold just one run's batch.
  bool is_seed = false;         // A small file in the project holds its rows.
  bool loaded_by_name = false;  // A framework loads it by column name, so column order is irrelevant.
  bool in_any_dataset = false;  // its dataset is not known, and no source shares its name
  std::string like;             // the table whose layout LIKE, COPY or CLONE takes
  std::shared_ptr<const View> view;
  // It is set for a table that a framework rebuilds on each run, and gives null if the query is not known.
  std::function<std::shared_ptr<const View>()> built_by;
  // The same for a table that a framework loads a batch at a time. Its rows are those of many such queries.
  std::function<std::shared_ptr<const View>()> loaded_by;
  bool restates_rows = false;   // That load replaces rows, by a key or by their partition.
  std::string reference;        // A framework's template names it so, as in `{{ ref('orders') }}`.
  bool is_opaque_view = false;  // It is a view. If it is read as a table, its query was unreadable.

  // A procedure is declared and looked up like a table, under a key of its own.
  std::shared_ptr<const Procedure> procedure;

  std::optional<int64_t> bytes;
  std::optional<int64_t> rows;
  std::optional<int64_t> partition_count;
  std::optional<Micros> modified;
  std::shared_ptr<const std::vector<StoredPartition>> stored;  // They are sorted by id.
  std::optional<Micros> late_data;
  std::string changed_at;  // These columns hold the time of a row's last change, and of its loading.
  std::string loaded_at;
  std::optional<bool> stable_partition;
  std::optional<std::string> full_scan;

  bool layout_known() const { return partitioning && partitioning->kind != Partitioning::Kind::kUnreadable; }
  // Returns null unless the table is known to have partitions or shards.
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

// Returns text such as "partitioned by day on `day`, clustered by `id`".
std::string describe_layout(const Table& table);

using TablePtr = std::shared_ptr<const Table>;

}  // namespace prunelint
