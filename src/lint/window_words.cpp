#include <algorithm>
#include <cstdlib>
#include <span>

#include "lint/words.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr size_t kMaxDescribed = 5;

std::string zone_words(const std::string& zone) { return zone.starts_with('?') ? "another time zone" : zone; }

std::string describe_step(const Step& step, const std::string& base) {
  const std::string_view direction = step.amount < 0 ? "before" : "after";
  switch (step.kind) {
    case Step::Kind::kShift:
      return formatted("{} {} {}", describe_duration(std::abs(step.amount)), direction, base);
    case Step::Kind::kMonths:
      return formatted("{} {} {}", counted(std::abs(step.amount), "month"), direction, base);
    case Step::Kind::kFloor: {
      const std::string grain =
          step.grain == TimeUnit::kMondayWeek ? "week" : lower_case(grain_name(step.grain));
      if (base == "now" || base.starts_with("now in ")) {
        return (step.grain == TimeUnit::kDay ? "today" : "the start of this " + grain) + base.substr(3);
      }
      const std::string start = formatted("the start of the {} of ", grain);
      if (!base.starts_with(start)) return start + base;
      return base.find(" in ") == std::string::npos ? base : formatted("the {} that holds {}", grain, base);
    }
    default: {
      const std::string suffix = " in " + zone_words(step.zone);
      return base.ends_with(suffix) ? base : base + suffix;
    }
  }
}

// Ends on DATE columns are shown inclusive, so that equal windows read the same.
End shown(End end, bool is_low, Type type) {
  if (type != Type::kDate || end.inclusive) return end;
  end.point = is_low ? lower_edge(end, type) : shifted(upper_edge(end, type), -kDay);
  end.inclusive = true;
  return end;
}

std::string describe(const Interval& given, Type type) {
  Interval interval;
  if (given.low) interval.low = shown(*given.low, true, type);
  if (given.high) interval.high = shown(*given.high, false, type);
  std::string from;
  if (interval.low) {
    const std::string start = describe(interval.low->point);
    if (interval.is_single_value()) return (interval.low->point.is_array ? "in " : "equal to ") + start;
    from = (interval.low->inclusive ? "from " : "after ") + start;
    if (!interval.high) return interval.low->inclusive ? from + " onward" : from;
    from += ' ';
  }
  if (!interval.high) return "of any value";
  return from + (interval.high->inclusive ? "up to and including " : "until just before ") +
         describe(interval.high->point);
}

}  // namespace

std::string describe(const Point& point) {
  if (point.type == Type::kInt64) {
    const int64_t offset = point.steps.empty() ? 0 : point.steps.back().amount;
    if (!point.anchor) return std::to_string(point.literal);
    return offset == 0 ? point.anchor->label
                       : formatted("{} {} {}", point.anchor->label, offset < 0 ? '-' : '+', std::abs(offset));
  }
  std::string words = point.anchor ? point.anchor->label : format_time(point.literal);
  for (const Step& step : point.steps) words = describe_step(step, words);
  return words;
}

std::string describe_briefly(const ValueRange& window) {
  if (window.intervals.size() != 1 || !window.intervals[0].low) return {};
  const Interval& only = window.intervals[0];
  const Point start = shown(*only.low, true, common_type(window, window)).point;
  const bool is_in_months = std::ranges::any_of(start.steps, [](const Step& step) {
    return step.kind == Step::Kind::kMonths ||
           (step.kind == Step::Kind::kFloor && step.grain > TimeUnit::kDay);
  });
  if (start.anchored_on(Anchor::Kind::kClock) && !only.high && !is_in_months) {
    const Micros back = lookback(start).least;
    return back > 0 ? "the last " + (back == kDay ? "day" : describe_duration(back)) : "today";
  }
  constexpr size_t kLongestBrief = 45;
  const std::string words =
      only.is_single_value() ? describe(start) : (only.high ? "" : "from " + describe(start));
  return words.size() <= kLongestBrief ? words : "";
}

std::string describe(const ValueRange& window) {
  if (window.intervals.empty()) return window.admits_null ? "NULL" : "of no value";
  std::string words;
  for (const Interval& interval :
       std::span(window.intervals).first(std::min(window.intervals.size(), kMaxDescribed))) {
    words += (words.empty() ? "" : ", or ") + describe(interval, common_type(window, window));
  }
  if (window.intervals.size() > kMaxDescribed)
    words += formatted(", or {} more", window.intervals.size() - kMaxDescribed);
  return window.admits_null && window.bounded() ? words + ", or NULL" : words;
}

}  // namespace prunelint
