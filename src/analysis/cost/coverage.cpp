#include <algorithm>
#include <cmath>

#include "analysis/cost/measure.h"
#include "analysis/values/point.h"
#include "catalog/generated_names.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

// Loads are assumed to keep up, so a watermark counts as the current time.
bool is_present(const Anchor& anchor) {
  return anchor.kind == Anchor::Kind::kClock || anchor.kind == Anchor::Kind::kWatermark ||
         anchor.is_run_time || is_generated_watermark(anchor.name);
}

Micros present_value_of(const Point& point, Micros now) {
  const bool has_time_of_day =
      point.anchor && point.anchor->type == Type::kTimestamp && is_present(*point.anchor);
  return std::clamp(value_at(point, has_time_of_day ? now : floor_to(now, TimeUnit::kDay)), -kAllTime,
                    kAllTime);
}

// A window as stretches of time, or of integers.
struct Stretches {
  std::vector<Range> ranges;
  bool is_placed = true;  // If false, only the lengths of the ranges are known.
  bool is_aligned = true;
  bool may_lag = false;
};

class Counter {
 public:
  Counter(const Table& table, Micros now)
      : table_(table),
        layout_(*table.partitions()),
        by_range_(layout_.kind == Partitioning::Kind::kIntegerRange),
        now_(now) {}

  std::optional<Stretches> stretches_of(const ValueRange& window) const {
    const Type type = common_type(window, window);
    Stretches result;
    for (const auto& [low, high] : window.intervals) {
      const auto is_fixed = [this](const std::optional<End>& end) {
        return !end || !end->point.anchor || (!by_range_ && is_present(*end->point.anchor));
      };
      if (by_range_ && (!low || !high)) return std::nullopt;
      if (!is_fixed(low) || !is_fixed(high)) {
        if (!low || !high || low->point.is_array || !distance(low->point, high->point)) return std::nullopt;
        result.is_placed = false;
      }
      const Range range{low ? edge(*low, !low->inclusive, type) : -kAllTime,
                        high ? edge(*high, high->inclusive, type) : kAllTime};
      result.is_aligned = result.is_aligned && (!low || start_of(range.least) == range.least) &&
                          (!high || start_of(range.most) == range.most);
      result.may_lag = result.may_lag || (low && low->point.anchored_on(Anchor::Kind::kWatermark));
      if (range.least < range.most) result.ranges.push_back(range);
    }
    return result;
  }

  std::optional<Coverage> count(Stretches window) const {
    if (by_range_ && layout_.range_width <= 0) return std::nullopt;
    std::ranges::sort(window.ranges, {}, &Range::least);
    std::optional<Coverage> coverage = window.is_placed && !by_range_ ? from_listing(window) : std::nullopt;
    if (!coverage) coverage = from_average(window);
    if (coverage) coverage->is_whole_partitions = window.is_aligned;
    return coverage;
  }

 private:
  Micros edge(const End& end, bool is_past, Type type) const {
    if (by_range_) return std::clamp<int64_t>(end.point.literal, -kAllTime, kAllTime) + (is_past ? 1 : 0);
    return present_value_of(end.point, now_) +
           (is_past ? unit_of(type == Type::kString ? Type::kDate : type) : 0);
  }

  Micros start_of(Micros value) const {
    const int64_t width = std::max<int64_t>(layout_.range_width, 1);
    return by_range_ ? value - (((value % width) + width) % width) : floor_to(value, layout_.grain);
  }

  double partitions_between(Micros from, Micros to) const {
    Micros length = by_range_ ? layout_.range_width : length_of(layout_.grain);
    if (length == 0) length = months_in(layout_.grain) * (kDay * 1461 / 48);
    return std::round(static_cast<double>(start_of(to) - start_of(from)) / static_cast<double>(length));
  }

  // Returns nothing if the window is later than the export, which then gives only an average size.
  std::optional<Coverage> from_listing(const Stretches& window) const {
    if (!table_.stored) return std::nullopt;
    Coverage coverage{0, 0, 1, 0};
    double total = 0;
    Micros newest = -kAllTime;
    const auto listed = static_cast<double>(table_.stored->size());
    for (const StoredPartition& partition : *table_.stored) {
      const auto bytes = static_cast<double>(partition.bytes.value_or(0));
      total += bytes;
      const std::optional<Period> period = period_of(partition.id);
      if (!period) continue;
      newest = std::max(newest, period->end());
      const auto overlaps = [&period](const Range& range) {
        return range.least < period->end() && period->start < range.most;
      };
      if (std::ranges::none_of(window.ranges, overlaps)) continue;
      const auto index = static_cast<double>(&partition - table_.stored->data());
      coverage = {0, coverage.most + bytes, std::min(coverage.from, index / listed), (index + 1) / listed,
                  coverage.count + 1};
    }
    const bool is_later =
        !window.ranges.empty() && start_of(std::min(window.ranges.back().most - 1, now_)) > newest;
    if (total == 0 || is_later || window.may_lag) return std::nullopt;
    coverage.least = coverage.most /= total;
    return coverage;
  }

  // The partitions are taken to be of one size, and to run up to the present.
  std::optional<Coverage> from_average(const Stretches& window) const {
    constexpr Micros kUsualHistory = 365 * kDay;
    const bool is_counted = table_.partition_count.value_or(0) > 0;
    if (!is_counted && by_range_) return std::nullopt;
    const double all = is_counted ? static_cast<double>(*table_.partition_count)
                                  : partitions_between(now_ - kUsualHistory, now_);
    double least = 0;
    double most = window.may_lag ? 1 : 0;
    Micros counted_to = -2 * kAllTime;
    for (const Range& range : window.ranges) {
      const bool is_open = range.most == kAllTime;
      const Micros last = is_open ? now_ : range.most - 1;
      if (last < range.least || last <= counted_to) continue;
      double count = partitions_between(std::max(range.least, counted_to), last) +
                     (start_of(range.least) > counted_to ? 1 : 0);
      if (range.least == -kAllTime) count = std::max(all - partitions_between(last, now_), 0.0);
      counted_to = last;
      most += count;
      // The newest partition is still being filled.
      least += is_open ? count - 1 : count;
    }
    if (!is_counted) return Coverage{.guess = std::min(most / all, 1.0)};
    Coverage coverage{std::min(least / all, 1.0), std::min(most / all, 1.0)};
    coverage.count = std::llround(coverage.most * all);
    const double newer =
        by_range_ || !window.is_placed ? 0 : std::max(partitions_between(counted_to, now_), 0.0) / all;
    coverage.to = std::max(1 - newer, coverage.most);
    coverage.from = coverage.to - coverage.most;
    return coverage;
  }

  const Table& table_;
  const Partitioning& layout_;
  bool by_range_;
  Micros now_;
};

}  // namespace

std::optional<Coverage> coverage_of(const ValueRange& window, const Table& table, Micros now) {
  if (table.partitions() == nullptr || !window.bounded() || window.intervals.empty()) return std::nullopt;
  const Counter counter(table, now);
  std::optional<Stretches> stretches = counter.stretches_of(window);
  std::optional<Coverage> coverage = stretches ? counter.count(std::move(*stretches)) : std::nullopt;
  // A batch need not hold every value of its window.
  if (coverage && (window.is_from_batch || window.coarse)) coverage->least = 0;
  return coverage;
}

std::optional<Coverage> coverage_since(Micros start, const Table& table, Micros now) {
  if (table.partitions() == nullptr || table.partitions()->kind == Partitioning::Kind::kIntegerRange)
    return std::nullopt;
  return Counter(table, now).count({{{start, kAllTime}}});
}

}  // namespace prunelint
