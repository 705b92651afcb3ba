#include "analysis/refresh/once.h"

#include <algorithm>

#include "analysis/names/hints.h"
#include "catalog/table_name.h"
#include "text/format.h"

namespace prunelint::refresh {
namespace {

using Source = BatchFilter::Source;
using Mark = BatchFilter::Mark;
using Precision = TimeColumn::Precision;

std::string whole_days(const TimeColumn& time) {
  return formatted("all the rows of one `{}` arrive together", time.name);
}

std::optional<Micros> width_of(const Stretch& window) {
  const std::optional<Range> width = window.end ? distance(*window.start, *window.end) : std::nullopt;
  return width ? std::optional(width->least) : std::nullopt;
}

void check_clock(const Series& series, const BatchFilter& filter, Tally& tally) {
  const auto leaves_gap = [&filter](Micros period) {
    return succession_of(filter.window, period).gap_before.has_value();
  };
  if (std::ranges::none_of(series.periods, leaves_gap)) return;
  if (!std::ranges::all_of(series.periods, leaves_gap)) {
    const Micros pause = longest_pause(filter);
    return tally.needs(
        {Condition::Kind::kCadence, formatted("runs are at most {} apart", describe_duration(pause)), pause});
  }
  // `day = CURRENT_DATE()` is right for a day that is there in full before its last run.
  if (!filter.window.end && reach_of(*filter.window.start) == 0 && !filter.time.comes_from_an_instant())
    return tally.needs(Condition::Kind::kOnePeriod, whole_days(filter.time) + ", before that day's last run");
  tally.differs(formatted(
      "a run's window on `{}` can start after the last one ended, and the rows between are never loaded",
      filter.time.name));
}

void check_watermark(const Load& load, const BatchFilter& filter, Tally& tally) {
  const TimeColumn& time = filter.time;
  const std::string& stored = filter.anchor()->column;
  if (filter.mark == Mark::kAnotherTime) tally.needs(agreement_of(time, {stored}));
  if (filter.mark == Mark::kUnknown || filter.anchor()->is_moved)
    tally.needs(
        Condition::Kind::kValue,
        formatted("the start that is worked out from the stored `{}` lies before every new row", stored));
  const Micros reach = reach_of(*filter.window.start);
  // An end, or a DELETE of the newest days, keeps the running day from being the newest that is stored.
  if (reach >= 0 || filter.has_end || load.replaced.has_value() != load.replaces()) return;
  if (time.precision == Precision::kInstant && reach >= -kSecond) return;
  if (time.comes_from_an_instant())
    return tally.differs(formatted(
        "a run starts after the newest `{}`, so rows that come later in that period are never loaded",
        stored));
  tally.needs(Condition::Kind::kOnePeriod, whole_days(time));
}

// From the best to the worst.
enum class Overlap : uint8_t { kNone, kAtOtherCadences, kByValue, kUnknown, kAlways };

Overlap overlap_of_watermark(const BatchFilter& filter) {
  if (filter.anchor()->is_moved) return Overlap::kByValue;
  if (!filter.starts_after_watermark || filter.mark == Mark::kItsPeriod || filter.mark == Mark::kItsOldest)
    return Overlap::kAlways;
  return filter.mark == Mark::kMayLag ? Overlap::kUnknown : Overlap::kNone;
}

Overlap overlap_of(const Series& series, const BatchFilter& filter) {
  if (!filter.escape.empty()) return Overlap::kAlways;
  if (!filter.window.start) return Overlap::kByValue;
  const std::optional<Micros> width = width_of(filter.window);
  Overlap own = Overlap::kByValue;
  if (filter.source == Source::kWatermark) own = overlap_of_watermark(filter);
  if (filter.source == Source::kClock) {
    const auto overlaps = [&filter](Micros period) { return succession_of(filter.window, period).overlaps; };
    own = std::ranges::none_of(series.periods, overlaps)
              ? Overlap::kNone
              : (width && !series.is_scheduled ? Overlap::kAtOtherCadences : Overlap::kAlways);
  }
  if (filter.source == Source::kGiven && filter.window.end) {
    own = !width || *width <= std::max(kDay, series.periods.back())
              ? Overlap::kNone
              : (series.is_scheduled ? Overlap::kAlways : Overlap::kAtOtherCadences);
  } else if (filter.source == Source::kGiven && filter.anchor() != nullptr &&
             hints_at(Hint::kRun, filter.anchor()->name)) {
    own = Overlap::kAlways;
  }
  // The older rows of a touched day or key come again.
  return !filter.touched.empty() ? std::max(own, Overlap::kUnknown) : own;
}

}  // namespace

Micros longest_pause(const BatchFilter& filter) {
  const Micros reach = reach_of(*filter.window.start);
  const std::optional<Micros> width = width_of(filter.window);
  // `>` leaves out one microsecond.
  return (std::min(reach, width.value_or(reach)) + 1) / kSecond * kSecond;
}

void check_for_gaps(const Series& series, const BatchFilter& filter, Tally& tally) {
  if (!filter.window.start)
    return tally.needs(Condition::Kind::kValue,
                       formatted("the list holds each `{}` that has new rows", filter.touched));
  if (filter.source == Source::kClock) return check_clock(series, filter, tally);
  if (filter.source == Source::kWatermark) return check_watermark(series.load, filter, tally);
  if (filter.source == Source::kOtherWatermark)
    return tally.unknown(formatted("its watermark is kept in `{}`", last_part(filter.anchor()->table)));
  // `month = @day` takes a row only on the first of a month.
  if (filter.source == Source::kComputed || !filter.window.end || width_of(filter.window).value_or(kDay) <= 0)
    tally.needs(
        Condition::Kind::kValue,
        formatted("each run's start on `{}` lies before all the rows that are new", filter.time.name));
}

void check_for_overlaps(const Series& series, const LoadInput& input, Tally& tally) {
  const Load& load = series.load;
  const std::string again =
      load.mode == WriteMode::kAddToStored
          ? "counted again"
          : (load.unstable_key ? "stored again, as their key never matches" : "stored again");
  if (input.narrowed_by.empty())
    return tally.differs(formatted("each run reads all of {}, and its rows are {}", name_of(input), again));
  const BatchFilter& best = load.batch[*std::ranges::min_element(
      input.narrowed_by, {}, [&](size_t place) { return overlap_of(series, load.batch[place]); })];
  switch (overlap_of(series, best)) {
    case Overlap::kNone: return;
    case Overlap::kAtOtherCadences: {
      const Micros width = *width_of(best.window);
      return tally.needs(
          {Condition::Kind::kCadence,
           formatted("it runs exactly once every {}", width == kDay ? "day" : describe_duration(width)),
           width});
    }
    case Overlap::kByValue:
      return tally.needs(Condition::Kind::kValue, "no run is given a start before the end of the last one");
    case Overlap::kUnknown:
      return tally.unknown("it is not known whether a batch holds rows that are stored already");
    case Overlap::kAlways:
      return tally.differs(formatted("each run takes rows that the last one took, and they are {}", again));
  }
}

}  // namespace prunelint::refresh
