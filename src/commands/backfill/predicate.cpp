
#include "commands/backfill/choice.h"
#include "syntax/keywords.h"
#include "text/format.h"

namespace prunelint::backfill {
namespace {

// Slices that follow one another in the calendar.
struct Stretch {
  const Slice* first;
  const Slice* last;
};

std::vector<Stretch> stretches_of(const std::vector<Chosen>& chosen) {
  std::vector<Stretch> stretches;
  for (const auto& [slice, reason] : chosen) {
    if (stretches.empty() || stretches.back().last->period.end() != slice.period.start)
      stretches.push_back({&slice});
    stretches.back().last = &slice;
  }
  return stretches;
}

}  // namespace

std::string predicate_for(const Table& table, const std::vector<Chosen>& chosen) {
  const std::string column =
      quoted_if_needed(table.partitions() != nullptr ? table.partitions()->column : kUnknownColumn);
  const bool is_sharded = table.is_sharded();
  const std::vector<Stretch> stretches = stretches_of(chosen);
  std::string predicate;
  for (const auto& [first, last] : stretches) {
    if (!predicate.empty()) predicate += " OR ";
    if (is_sharded || (table.partition_type() == Type::kDate && first->period.grain == TimeUnit::kDay)) {
      const auto value_of = [is_sharded](const Slice* slice) {
        return is_sharded ? slice->stored.id : format_time(slice->period.start);
      };
      predicate += first == last
                       ? formatted("{} = '{}'", column, value_of(first))
                       : formatted("{} BETWEEN '{}' AND '{}'", column, value_of(first), value_of(last));
      continue;
    }
    // This suits DATE, DATETIME and TIMESTAMP alike, since partitions and bare literals are both in UTC.
    const std::string range = formatted("{0} >= '{1}' AND {0} < '{2}'", column,
                                        format_time(first->period.start), format_time(last->period.end()));
    predicate += stretches.size() > 1 ? formatted("({})", range) : range;
  }
  return stretches.size() > 1 ? formatted("({})", predicate) : predicate;
}

}  // namespace prunelint::backfill
