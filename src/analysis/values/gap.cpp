#include "analysis/values/gap.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "catalog/zones.h"

namespace prunelint {
namespace {

constexpr Micros kForever = 20 * kAllTime;
constexpr size_t kMaxZones = 3;

struct Edges {
  std::optional<Point> low;
  std::optional<Point> high;
};

// One value for the anchor, and one UTC offset for each zone whose name is not known.
struct Sample {
  const Anchor* anchor = nullptr;
  Micros value = 0;
  std::map<std::string, Micros> offsets;

  bool knows(const std::optional<Point>& point) const {
    return point && point->anchor_identity() == (anchor != nullptr ? anchor->identity : 0);
  }

  Micros to_local(Micros instant, const std::string& zone) const {
    const Zone* rules = Zone::named(zone);
    return rules != nullptr ? rules->to_local(instant) : instant + offsets.at(zone);
  }

  Micros from_local(Micros time, const std::string& zone) const {
    const Zone* rules = Zone::named(zone);
    return rules != nullptr ? rules->from_local(time) : time - offsets.at(zone);
  }

  Micros at(const Point& point) const {
    Micros time = point.anchor ? value : point.literal;
    for (const Step& step : point.steps) {
      switch (step.kind) {
        case Step::Kind::kShift: time += step.amount; break;
        case Step::Kind::kMonths: time = add_months(time, step.amount); break;
        case Step::Kind::kFloor: time = floor_to(time, step.grain); break;
        case Step::Kind::kToLocal: time = to_local(time, step.zone); break;
        case Step::Kind::kFromLocal: time = from_local(time, step.zone); break;
      }
    }
    return time;
  }
};

// Returns sample values that cover the edges of months and years, and each day of a week.
std::vector<Micros> anchor_values(const Anchor* anchor, bool takes_any_value) {
  if (anchor == nullptr) return {0};
  std::vector<Micros> times = {30 * kMinute, (12 * kHour) + (30 * kMinute), (23 * kHour) + (30 * kMinute)};
  if (!takes_any_value) times.push_back(0);
  if (anchor->type == Type::kDate) times = {0};
  static const std::vector<Micros> kDays = [] {
    std::vector<Micros> days;
    for (const std::string_view day :
         {"2023-12-31", "2024-01-01", "2024-02-29", "2024-03-01", "2024-03-02", "2024-03-05", "2024-03-31",
          "2024-05-15", "2024-08-31", "2025-03-01"}) {
      days.push_back(parse_time(day).value_or(0));
    }
    return days;
  }();
  std::vector<Micros> values;
  values.reserve(kDays.size() * times.size());
  for (const Micros day : kDays) {
    for (const Micros time : times) values.push_back(day + time);
  }
  return values;
}

class GapSearch {
 public:
  GapSearch(const ValueRange& window, const ValueRange& cover, Micros now)
      : now_(now), lag_(std::max(window.lag, cover.lag)), type_(common_type(window, cover)) {
    grid_ =
        std::max({window.grid, cover.grid, type_ == Type::kDate ? TimeUnit::kDay : TimeUnit::kMicrosecond});
    window_ = edges_of(window);
    cover_ = edges_of(cover);
    // A column that is only ever compared with the start of a month is taken to hold such starts.
    for (const TimeUnit grain : {TimeUnit::kSundayWeek, TimeUnit::kMondayWeek, TimeUnit::kMonth}) {
      bool all_aligned = true;
      const auto check = [&](const End& end) {
        all_aligned = all_aligned && end.point.anchor && end.point.aligned_to(grain);
      };
      window.for_each_end(check);
      cover.for_each_end(check);
      if (all_aligned) grid_ = std::max(grid_, grain);
    }
  }

  std::optional<GapSide> run() const {
    if (zones_.size() > kMaxZones) return std::nullopt;
    for (const auto& [identity, anchor] : anchors_) {
      Sample sample{anchor.get()};
      if (const std::optional<GapSide> side = for_all_offsets(sample, 0)) return side;
    }
    return std::nullopt;
  }

 private:
  std::vector<Edges> edges_of(const ValueRange& window) {
    std::vector<Edges> result;
    for (const Interval& interval : window.intervals) {
      Edges& edges = result.emplace_back();
      if (interval.low) edges.low = lower_edge(*interval.low, type_);
      if (interval.high) edges.high = upper_edge(*interval.high, type_);
    }
    window.for_each_end([this](const End& end) {
      anchors_[end.point.anchor_identity()] = end.point.anchor;
      for (const Step& step : end.point.steps) {
        if (!step.zone.empty() && std::ranges::find(zones_, step.zone) == zones_.end())
          zones_.push_back(step.zone);
      }
    });
    return result;
  }

  std::optional<GapSide> for_all_offsets(Sample& sample, size_t zone) const {
    if (zone == zones_.size()) return for_anchor_values(sample);
    std::optional<GapSide> side;
    if (Zone::named(zones_[zone]) != nullptr) return for_all_offsets(sample, zone + 1);
    // A proof must hold wherever on earth a zone of unknown name may lie.
    for (const Micros offset : {-12 * kHour, Micros{0}, 14 * kHour}) {
      sample.offsets[zones_[zone]] = offset;
      side = for_all_offsets(sample, zone + 1);
      if (!side) break;
    }
    return side;
  }

  // The clock and a watermark take every value sooner or later, so one is proof. A parameter may always be
  // midnight or the first of a month, so the gap must be there whatever it is.
  std::optional<GapSide> for_anchor_values(Sample& sample) const {
    const Anchor* anchor = sample.anchor;
    const bool takes_any_value =
        anchor != nullptr && (anchor->kind == Anchor::Kind::kClock ||
                              (anchor->kind == Anchor::Kind::kWatermark && is_temporal(anchor->type)));
    std::optional<GapSide> side;
    for (const Micros value : anchor_values(anchor, takes_any_value)) {
      // The newest value of a column that holds only the starts of months is such a start itself.
      const bool on_grid = anchor != nullptr && anchor->kind == Anchor::Kind::kWatermark &&
                           (grid_ > TimeUnit::kDay || anchor->type == type_);
      sample.value = on_grid ? floor_to(value, grid_) : value;
      side = gap_at(sample);
      if (side.has_value() == takes_any_value) break;
    }
    return side;
  }

  // `day <= CURRENT_DATE() + 14` expects rows from the future. A day or two may only be a margin for time
  // zones.
  static bool looks_ahead(const std::vector<Edges>& intervals, const Sample& sample) {
    return std::ranges::any_of(intervals, [&sample](const Edges& edges) {
      return sample.knows(edges.high) && sample.at(*edges.high) > sample.value + (3 * kDay);
    });
  }

  // Returns the time past which there are no rows to lose or to repeat.
  Micros horizon(const Sample& sample) const {
    if (sample.anchor == nullptr)
      return type_ == Type::kInt64 ? kForever : floor_to(now_, TimeUnit::kDay) - kDay;
    if (sample.anchor->kind == Anchor::Kind::kInput && !sample.anchor->is_run_time) return kForever;
    if (looks_ahead(window_, sample) && looks_ahead(cover_, sample)) return kForever;
    Micros earliest = sample.value;
    for (const std::string& zone : zones_) earliest = std::min(earliest, sample.to_local(sample.value, zone));
    return earliest + (sample.anchor->kind == Anchor::Kind::kClock ? 0 : 1);
  }

  std::optional<GapSide> gap_at(const Sample& sample) const {
    // An end on another anchor is assumed to cover as much as is needed.
    std::vector<Range> covered;
    covered.reserve(cover_.size());
    for (const Edges& edges : cover_) {
      covered.push_back({sample.knows(edges.low) ? sample.at(*edges.low) : -kForever,
                         sample.knows(edges.high) ? sample.at(*edges.high) : kForever});
    }
    std::ranges::sort(covered, {}, &Range::least);
    for (const Edges& edges : window_) {
      // If only one end of an interval is on this anchor, only the value at that end is certain.
      const bool has_low = sample.knows(edges.low);
      const bool has_high = sample.knows(edges.high);
      // A window that starts on the clock eventually moves past a fixed end.
      if (!has_low && (!has_high || (edges.low && sample.anchor == nullptr))) continue;
      // A start that is not understood may lie past the end.
      if (!has_low && edges.low && edges.low->anchored_on(Anchor::Kind::kOpaque)) continue;
      Micros value =
          has_low ? ceil_to(sample.at(*edges.low), grid_) : floor_to(sample.at(*edges.high) - 1, grid_);
      Micros end = edges.high ? value + 1 : kForever;
      if (has_high) end = sample.at(*edges.high);
      // Literal dates are intended, even when they lie in the future.
      if (sample.anchor != nullptr || !edges.high) end = std::min(end, horizon(sample) - lag_);
      size_t passed = 0;
      for (; passed < covered.size() && covered[passed].least <= value; ++passed) {
        const Micros past = covered[passed].most;
        if (past > value) value = past == kForever ? past : ceil_to(past, grid_);
      }
      if (value >= end) continue;
      if (passed == 0) return GapSide::kBefore;
      return passed == covered.size() ? GapSide::kAfter : GapSide::kBetween;
    }
    return std::nullopt;
  }

  Micros now_;
  Micros lag_;
  Type type_;
  TimeUnit grid_;
  std::vector<Edges> window_;
  std::vector<Edges> cover_;
  std::map<uint64_t, std::shared_ptr<const Anchor>> anchors_;
  std::vector<std::string> zones_;
};

// The window on each path through the branches that set its variable; the window itself if there are none.
std::vector<ValueRange> on_each_path(const ValueRange& window) {
  std::shared_ptr<const Anchor> branching;
  window.for_each_end([&branching](const End& end) {
    if (end.point.anchor && !end.point.anchor->alternatives.empty()) branching = end.point.anchor;
  });
  if (!branching) return {window};
  std::vector<ValueRange> paths;
  for (const Point& value : branching->alternatives) {
    const auto substitute = [&](std::optional<End>& end) {
      if (!end || end->point.anchor != branching) return;
      end->point.anchor = value.anchor;
      end->point.literal = value.literal;
      end->point.steps.insert(end->point.steps.begin(), value.steps.begin(), value.steps.end());
    };
    for (Interval& interval : paths.emplace_back(window).intervals) {
      substitute(interval.low);
      substitute(interval.high);
    }
  }
  return paths;
}

// `n - 2` on a column of unknown type is read as a date, which the other window may show to be wrong.
bool mixes_numbers_and_times(const ValueRange& a, const ValueRange& b) {
  bool has_number = a.type == Type::kInt64 || b.type == Type::kInt64;
  bool has_time = false;
  const auto note = [&](const End& end) {
    has_number = has_number || end.point.type == Type::kInt64;
    has_time = has_time || is_temporal(end.point.type);
  };
  a.for_each_end(note);
  b.for_each_end(note);
  return has_number && has_time;
}

bool starts_with_the_run(const Interval& interval, bool is_scheduled) {
  const Anchor* anchor = interval.low ? interval.low->point.anchor.get() : nullptr;
  return anchor != nullptr && (anchor->kind == Anchor::Kind::kClock ||
                               (is_scheduled && (anchor->is_run_time || anchor->is_run_date)));
}

}  // namespace

std::optional<GapSide> find_gap(const ValueRange& window, const ValueRange& cover, Micros now) {
  if (!window.exact || !window.bounded() || !cover.bounded() || cover.intervals.empty()) return std::nullopt;
  if (mixes_numbers_and_times(window, cover) || contains(cover, window)) return std::nullopt;
  if (const std::optional<GapSide> side = GapSearch(window, cover, now).run()) return side;
  const std::vector<ValueRange> windows = on_each_path(window);
  const std::vector<ValueRange> covers = on_each_path(cover);
  if (windows.size() * covers.size() == 1) return std::nullopt;
  std::optional<GapSide> side;
  for (const ValueRange& one : windows) {
    for (const ValueRange& other : covers) {
      side = GapSearch(one, other, now).run();
      if (!side) return side;
    }
  }
  return side;
}

ValueRange gap_between(const ValueRange& window, const ValueRange& cover, GapSide side) {
  ValueRange gap{.admits_null = false, .type = common_type(window, cover)};
  if (window.intervals.size() != 1 || cover.intervals.size() != 1) return gap;
  const auto& [low, high] = cover.intervals[0];
  if (side == GapSide::kBefore && low)
    gap.intervals = {{window.intervals[0].low, End{low->point, !low->inclusive}}};
  if (side == GapSide::kAfter && high)
    gap.intervals = {{End{high->point, !high->inclusive}, window.intervals[0].high}};
  return gap;
}

bool stands_still_for(const ValueRange& window, Micros period) {
  return std::ranges::any_of(window.intervals, [period](const Interval& interval) {
    if (!starts_with_the_run(interval, true)) return false;
    const Point& start = interval.low->rows_from ? *interval.low->rows_from : interval.low->point;
    const auto outlasts_period = [period](const Step& step) {
      return step.kind == Step::Kind::kFloor &&
             std::max(length_of(step.grain), months_in(step.grain) * (28 * kDay)) > period;
    };
    return (start.anchor && start.anchor->type == Type::kDate && period < kDay) ||
           std::ranges::any_of(start.steps, outlasts_period);
  });
}

bool spans_more_than(const ValueRange& window, Micros length, bool is_scheduled) {
  const Type type = common_type(window, window);
  Micros total = 0;
  for (const Interval& interval : window.intervals) {
    if (!starts_with_the_run(interval, is_scheduled)) return false;
    // The single instant that a closed end adds to a time range does not count as an overlap.
    const bool whole_days = type == Type::kDate;
    const Point start =
        interval.low->rows_from.value_or(whole_days ? lower_edge(*interval.low, type) : interval.low->point);
    // A start that was cut to its day lies somewhat further back than its shift alone.
    const Range back = lookback(start);
    const bool is_cut =
        back.most > back.least ||
        (start.anchor && (start.anchor->type == Type::kDate || (start.anchor->is_run_date && whole_days)));
    Micros span = back.least + (is_cut ? 1 : -1);
    if (interval.high) {
      const Point end =
          whole_days && !interval.low->rows_from ? upper_edge(*interval.high, type) : interval.high->point;
      const std::optional<Range> between = distance(start, end);
      span = between ? std::min(span, between->least) : 0;
    }
    total += std::max<Micros>(span, 0);
  }
  return total > length;
}

}  // namespace prunelint
