#include "commands/backfill/timeline.h"

#include <cstdlib>

#include "catalog/table_name.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::backfill {
namespace {

using Kind = Partitioning::Kind;

// Shards may be named with or without their wildcard, and any table as `bq` spells it.
TablePtr table_named(const Catalog& catalog, std::string name) {
  std::erase(name, '`');
  if (const size_t colon = name.rfind(':'); colon != std::string::npos && name.find('.') > colon)
    name[colon] = '.';
  TablePtr plain = catalog.find(table_key(name));
  for (const char* ending : {"*", "_*"}) {
    if (plain->stored || plain->has_size()) break;
    if (TablePtr shards = catalog.find(name + ending); shards->stored) return shards;
  }
  for (const Declarations* layer : catalog.stated) {
    const std::vector<std::string> fitting = layer->longer_names(name);
    if (!plain->stored && fitting.size() > 1)
      throw InputError(
          formatted("`{}` could be `{}` or `{}`; name it in full", name, fitting[0], fitting[1]));
  }
  return plain;
}

}  // namespace

Timeline timeline_of(const Catalog& catalog, const std::string& name) {
  Timeline timeline{table_named(catalog, name)};
  const Table& table = *timeline.table;
  if (table.partitions() != nullptr && table.partitions()->kind == Kind::kIntegerRange)
    throw InputError(
        formatted("`{}` is partitioned by a range of integers, and a backfill needs dates", name));

  if (!table.stored) return timeline;
  for (const StoredPartition& stored : *table.stored) {
    if (stored.is_special()) {
      timeline.special.push_back(stored);
      continue;
    }
    const std::optional<Period> period = period_of(stored.id);
    // The start of an integer range may look like a year or a month.
    const bool is_far_off =
        period && period->grain > TimeUnit::kDay && std::abs(year_of(period->start) - 2000) > 100;
    if (!period || (is_far_off && table.partitions() == nullptr))
      throw InputError(formatted("the partition `{}` of `{}` is no date, and a backfill needs dates",
                                 excerpt(stored.id), name));
    if (!timeline.slices.empty() && period->grain != timeline.grain())
      throw InputError(formatted("the partitions `{}` and `{}` of `{}` are not of one grain",
                                 timeline.slices[0].stored.id, stored.id, name));
    timeline.slices.push_back({stored, *period});
  }
  return timeline;
}

}  // namespace prunelint::backfill
