#include "analysis/feeds/inputs.h"

#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/pruning/purpose.h"
#include "analysis/windows/conditions.h"
#include "catalog/table_name.h"

namespace prunelint {
namespace {

bool lists(const std::vector<std::string>& tables, std::string_view key) {
  return std::ranges::any_of(tables, [key](const std::string& table) { return same_table(table, key); });
}

template <typename T>
void deduplicate(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

bool Inputs::reads_rows_of(std::string_view key) const { return lists(tables, key); }

bool Inputs::reads(std::string_view key) const {
  return lists(tables, key) || lists(watermarked_tables, key);
}

Inputs inputs_of(Context& context, const Relation* target) {
  Graph& graph = context.graph;
  Inputs inputs;
  for (Relation* scan : graph.scans) {
    if (scan == target || !is_live(*scan)) continue;
    (purpose_of(graph, *scan) == Purpose::kRows ? inputs.tables : inputs.watermarked_tables)
        .push_back(scan->table->key);
    const StagedRows* rows = graph.script.rows_of(*scan->table);
    if (rows == nullptr) continue;
    graph.spend(rows->tables_read.size() + rows->watermarks.size());
    inputs.tables.insert(inputs.tables.end(), rows->tables_read.begin(), rows->tables_read.end());
    inputs.watermarks.insert(inputs.watermarks.end(), rows->watermarks.begin(), rows->watermarks.end());
    inputs.windowed = inputs.windowed || rows->inputs_windowed;
  }
  for (Relation* select : graph.selects) {
    if (!is_live(*select) || aggregates_everything(*select)) continue;
    const std::vector<TimeFilter>& filters = time_filters(context, *select->scope);
    inputs.filters.insert(inputs.filters.end(), filters.begin(), filters.end());
  }
  for (const TimeFilter& filter : inputs.filters) {
    for (const Interval& interval : filter.window.intervals) {
      inputs.windowed = inputs.windowed || interval.low;
      if (interval.low && interval.low->point.anchor && interval.low->point.anchor->is_watermark())
        inputs.watermarks.push_back(interval.low->point.anchor);
    }
  }
  deduplicate(inputs.tables);
  constexpr size_t kMaxWatermarks = 16;
  if (inputs.watermarks.size() > kMaxWatermarks) inputs.watermarks.resize(kMaxWatermarks);
  return inputs;
}

}  // namespace prunelint
