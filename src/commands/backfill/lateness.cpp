#include "commands/backfill/lateness.h"

#include <algorithm>
#include <map>
#include <utility>

namespace prunelint::backfill {
namespace {

// If this many partitions over this long a history change on one day, it is a rewrite and not late data.
constexpr size_t kBulkPartitions = 10;
constexpr Micros kBulkHistory = 60 * kDay;

// A lookback is made of whole partitions, or of whole days of a longer one.
Micros lookback_covering(Micros delay, TimeUnit grain) {
  return ceil_to(delay, std::min(grain, TimeUnit::kDay));
}

}  // namespace

std::optional<Lateness> lateness_of(const Timeline& source) {
  std::map<Micros, std::vector<const Slice*>> by_day_of_change;
  for (const Slice& slice : source.slices) {
    if (slice.stored.modified)
      by_day_of_change[floor_to(*slice.stored.modified, TimeUnit::kDay)].push_back(&slice);
  }
  if (by_day_of_change.empty()) return std::nullopt;

  Lateness lateness;
  std::vector<std::pair<Micros, std::string_view>> delays;
  for (const auto& [day, slices] : by_day_of_change) {
    if (slices.size() >= kBulkPartitions &&
        slices.back()->period.end() - slices.front()->period.start > kBulkHistory) {
      lateness.rewritten += slices.size();
      continue;
    }
    for (const Slice* slice : slices)
      delays.emplace_back(std::max<Micros>(*slice->stored.modified - slice->period.end(), 0),
                          slice->stored.id);
  }
  if (delays.empty()) return lateness;
  std::ranges::sort(delays);
  const auto percentile = [&delays](size_t share) {
    return delays[(((delays.size() * share) + 99) / 100) - 1].first;
  };
  lateness.partitions = delays.size();
  lateness.median = percentile(50);
  lateness.usual = percentile(95);
  lateness.most = delays.back().first;
  lateness.latest = delays.back().second;
  lateness.covers_all = lookback_covering(lateness.most, source.grain());
  lateness.covers_usual = lookback_covering(lateness.usual, source.grain());
  return lateness;
}

}  // namespace prunelint::backfill
