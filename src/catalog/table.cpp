#include "catalog/table.h"

#include <utility>

#include "catalog/quantities.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {

const TableColumn* Table::column(std::string_view column_name) const {
  for (const TableColumn& candidate : columns) {
    if (same_name(candidate.name, column_name)) return &candidate;
  }
  return nullptr;
}

Type Table::partition_type() const {
  if (!partitioning) return Type::kUnknown;
  const TableColumn* declared = column(partitioning->column);
  return declared != nullptr && declared->type != Type::kUnknown ? declared->type : partitioning->type;
}

void Table::fill_from(const Table& weaker) {
  is_seed = is_seed || weaker.is_seed;
  const auto fill = [](auto& field, const auto& fallback) {
    if (!field) field = fallback;
  };
  // A stated layout means that this is a table, even if a weaker source calls it a view.
  if (!partitioning) fill(view, weaker.view);
  const bool is_outdone =
      partitioning && partitioning->tentative && weaker.layout_known() &&
      (partitions() == nullptr || same_name(partitioning->column, weaker.partitioning->column));
  if (!partitioning || is_outdone) partitioning = weaker.partitioning;
  fill(cluster_by, weaker.cluster_by);
  fill(requires_partition_filter, weaker.requires_partition_filter);
  fill(retention, weaker.retention);
  fill(procedure, weaker.procedure);
  fill(built_by, weaker.built_by);
  if (keys.empty()) keys = weaker.keys;
  restates_rows = restates_rows || weaker.restates_rows;
  if (required.empty()) required = weaker.required;
  fill(bytes, weaker.bytes);
  fill(rows, weaker.rows);
  fill(partition_count, weaker.partition_count);
  fill(modified, weaker.modified);
  fill(stored, weaker.stored);
  fill(late_data, weaker.late_data);
  fill(stable_partition, weaker.stable_partition);
  fill(full_scan, weaker.full_scan);
  fill(loaded_by, weaker.loaded_by);
  if (changed_at.empty()) changed_at = weaker.changed_at;
  if (loaded_at.empty()) loaded_at = weaker.loaded_at;
  if (reference.empty()) reference = weaker.reference;
  rebuilt = rebuilt || weaker.rebuilt;
  keeps_change_history = keeps_change_history || weaker.keeps_change_history;
  is_opaque_view = is_opaque_view || weaker.is_opaque_view;
  loaded_by_name = loaded_by_name || weaker.loaded_by_name;
  if (like.empty()) like = weaker.like;
  if (all_columns_known) return;

  // The complete list gives the order; the stronger source gives the types it names.
  std::vector<TableColumn> stated = std::exchange(columns, weaker.columns);
  all_columns_known = weaker.all_columns_known;
  for (TableColumn& own : stated) {
    if (const TableColumn* same = column(own.name)) {
      if (own.type != Type::kUnknown)
        columns[static_cast<size_t>(same - columns.data())] = {same->name, own.type, own.width,
                                                               own.is_described};
    } else {
      columns.push_back(std::move(own));
    }
  }
}

std::string describe_layout(const Table& table) {
  std::string text = table.layout_known() ? "no partitions" : "not known";
  if (const Partitioning* partitions = table.partitions()) {
    const bool by_range = partitions->kind == Partitioning::Kind::kIntegerRange;
    text =
        partitions->kind == Partitioning::Kind::kShards
            ? "shards"
            : formatted("partitioned by {} on `{}`",
                        by_range ? "range" : lower_case(grain_name(partitions->grain)), partitions->column);
  }
  for (size_t index = 0; table.cluster_by && index < table.cluster_by->size(); ++index)
    text += formatted(", {}`{}`", index == 0 ? "clustered by " : "", (*table.cluster_by)[index]);
  if (table.bytes) text += "; " + describe_bytes(*table.bytes);
  if (table.requires_partition_filter == true) text += "; a partition filter is required";
  return text;
}

}  // namespace prunelint
