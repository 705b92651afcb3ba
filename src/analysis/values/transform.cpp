#include "analysis/values/transform.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace prunelint {
namespace {

using TransformKind = Transform::Kind;

std::optional<Point> apply_one(const Transform& transform, Point point) {
  if (transform.kind == TransformKind::kParse) {
    if (point.format != transform.format.pattern || !transform.format.keeps_order) return std::nullopt;
    return converted(std::move(point), transform.to);
  }
  // DATE(x) says nothing of the type of x.
  if (transform.kind != TransformKind::kConvert) point = assume_type(std::move(point), transform.from);
  const bool integer = transform.to == Type::kInt64 && transform.kind == TransformKind::kShift;
  if (point.type != Type::kUnknown && (integer ? point.type != Type::kInt64 : !is_temporal(point.type))) {
    return std::nullopt;
  }
  switch (transform.kind) {
    case TransformKind::kShift:
      // A DATE plus an INTERVAL is a DATETIME.
      if (point.type == Type::kDate && transform.to == Type::kDatetime)
        point = converted(std::move(point), transform.to);
      return shifted(std::move(point), transform.amount);
    case TransformKind::kMonths: return shifted_months(std::move(point), transform.amount);
    case TransformKind::kFloor: return floored(std::move(point), transform.grain);
    case TransformKind::kConvert: return converted(std::move(point), transform.to, transform.zone);
    case TransformKind::kFormat: {
      Point text = floored(std::move(point), transform.format.grain);
      text.sql.date_text = text.type == Type::kDate && !text.is_array ? text.sql.text : std::string();
      text.sql.date_zone.clear();
      text.sql.text.clear();
      text.type = Type::kString;
      text.format = transform.format.pattern;
      return text;
    }
    default: return std::nullopt;
  }
}

// The grain that the transform cuts its argument to, if it does.
std::optional<TimeUnit> period_cut_by(const Transform& transform) {
  if (transform.kind == TransformKind::kFloor || transform.kind == TransformKind::kToUnix)
    return transform.grain;
  if (transform.kind == TransformKind::kFormat) return transform.format.grain;
  if (transform.kind == TransformKind::kConvert && transform.to == Type::kDate &&
      transform.from != Type::kDate)
    return TimeUnit::kDay;
  return std::nullopt;
}

// The ends of a window on a column of unknown type have a guessed type, until a zone shows the real one.
Point as_argument(const Transform& transform, Point point) {
  if (transform.to == Type::kTimestamp && !transform.zone.empty() && point.type == Type::kTimestamp)
    return converted(std::move(point), Type::kDatetime);
  const bool is_instant =
      transform.from == Type::kTimestamp && (!transform.assumed || !transform.zone.empty());
  return is_instant && is_temporal(point.type) ? converted(std::move(point), Type::kTimestamp) : point;
}

// Converts the start of the rows behind a low end to the result's time zone, without truncating it.
std::optional<Point> uncut(const Transform& transform, Point start) {
  if (transform.kind == TransformKind::kConvert) {
    return converted(std::move(start), transform.to == Type::kDate ? Type::kDatetime : transform.to,
                     transform.zone);
  }
  return period_cut_by(transform) ? std::optional(std::move(start)) : apply_one(transform, std::move(start));
}

std::optional<End> forward(const Transform& transform, End end, bool is_low, Type type) {
  const std::optional<TimeUnit> cut = period_cut_by(transform);
  const bool merges_values = cut || transform.kind == TransformKind::kMonths;
  const bool whole_days = type == Type::kDate;
  end.point = as_argument(transform, std::move(end.point));
  if (is_low && cut && !end.rows_from) end.rows_from = lower_edge(end, type);
  // The rows may end inside the last period.
  if (!is_low && cut && end.inclusive && (!whole_days || *cut > TimeUnit::kDay))
    end.point.sql.overshoots = true;
  if (merges_values && !end.inclusive && (whole_days || !is_low)) {
    const bool stays_exclusive = !is_low && cut && transform.zone.empty() && end.point.aligned_to(*cut);
    if (!stays_exclusive) {
      if (!whole_days && end.point.type == Type::kDate)
        end.point = converted(std::move(end.point), Type::kDatetime);
      const Spelling unshifted = end.point.sql;
      end.point =
          shifted(assume_type(std::move(end.point), transform.from), is_low ? unit_of(type) : -unit_of(type));
      // A fix keeps the unshifted SQL, because "less one microsecond" would only confuse.
      if (!whole_days) {
        end.point.sql = unshifted;
        end.point.sql.overshoots = true;
      }
      end.inclusive = true;
    }
  } else if (merges_values) {
    end.inclusive = true;
  }
  if (end.rows_from) end.rows_from = uncut(transform, as_argument(transform, std::move(*end.rows_from)));
  std::optional<Point> point = apply_one(transform, std::move(end.point));
  if (!point) return std::nullopt;
  end.point = std::move(*point);
  if (end.rows_from && end.rows_from->identity() == end.point.identity()) end.rows_from.reset();
  return end;
}

// Reads a value of the transform's result as a time, in the result's own time zone.
std::optional<Point> as_time(const Transform& transform, Point point) {
  if (transform.kind == TransformKind::kFormat) {
    if (point.format != transform.format.pattern) return std::nullopt;
    return converted(std::move(point),
                     transform.format.grain >= TimeUnit::kDay ? Type::kDate : transform.from);
  }
  if (transform.kind == TransformKind::kToUnix) {
    const Micros length = length_of(transform.grain);
    if (!point.is_plain_literal() || std::abs(point.literal) > kAllTime / length) return std::nullopt;
    Point time = literal_point(point.literal * length, transform.from, point.sql.lower_case);
    if (!point.sql.variables.empty()) time.sql.text.clear();
    return time;
  }
  point = assume_type(std::move(point), transform.to);
  return is_temporal(point.type) == is_temporal(transform.to) ? std::optional(std::move(point))
                                                              : std::nullopt;
}

std::optional<End> backward(const Transform& transform, End end, bool is_low, bool& was_rounded) {
  if (transform.kind == TransformKind::kMonths) return std::nullopt;
  end.rows_from.reset();
  std::optional<Point> point = as_time(transform, std::move(end.point));
  if (!point) return std::nullopt;
  if (transform.kind == TransformKind::kParse) {
    Transform back = transform;
    back.kind = TransformKind::kFormat;
    point = apply_one(back, std::move(*point));
    if (!point) return std::nullopt;
    end.point = std::move(*point);
    return end;
  }
  if (transform.kind == TransformKind::kShift) point = shifted(std::move(*point), -transform.amount);
  const bool past_the_value = is_low != end.inclusive;
  // Rounding is done in the local time of the argument.
  const bool is_local = transform.kind == TransformKind::kConvert && transform.to == Type::kTimestamp;
  if (is_local && !transform.zone.empty()) {
    Point local = converted(*point, Type::kDatetime, transform.zone);
    const bool day_will_do =
        transform.from == Type::kDate && (past_the_value || local.aligned_to(TimeUnit::kDay));
    point = day_will_do ? converted(std::move(*point), Type::kDate, transform.zone) : std::move(local);
  }
  std::optional<TimeUnit> cut = period_cut_by(transform);
  if (transform.from == Type::kDate) {
    // Every DATE is a whole day, so only a time of day needs rounding.
    if (!cut || *cut <= TimeUnit::kDay)
      cut = point->aligned_to(TimeUnit::kDay) ? std::nullopt : std::optional(TimeUnit::kDay);
  }
  if (cut) {
    was_rounded = was_rounded || (!point->aligned_to(*cut) && (!point->anchor || !point->steps.empty()));
    point =
        past_the_value ? advanced(floored(std::move(*point), *cut), *cut) : ceiled(std::move(*point), *cut);
    end.inclusive = is_low;
  }
  end.point = is_temporal(transform.from)
                  ? converted(std::move(*point), transform.from, is_local ? "" : transform.zone)
                  : std::move(*point);
  return end;
}

template <typename MapEnd>
void map_ends(ValueRange& window, MapEnd map_end) {
  for (Interval& interval : window.intervals) {
    for (const bool is_low : {true, false}) {
      std::optional<End>& end = is_low ? interval.low : interval.high;
      if (!end) continue;
      end = map_end(std::move(*end), is_low);
      if (!end) window.exact = false;
    }
  }
  if (!window.bounded()) window.intervals = {Interval()};
}

// Whether the transform keeps order except for malformed text or the hour that repeats when clocks go back.
bool is_lenient(const Transform& transform) {
  const bool local_time = transform.from == Type::kDatetime || transform.to == Type::kDatetime;
  return transform.kind == TransformKind::kParse ||
         (local_time && !transform.zone.empty() && !parse_utc_offset(transform.zone));
}

bool may_be_empty(const Interval& interval) {
  if (!interval.low || !interval.high) return false;
  const Point& low = interval.low->point;
  const Point& high = interval.high->point;
  const auto is_zoned = [](const Point& point) {
    return std::ranges::any_of(point.steps, [](const Step& step) { return !step.zone.empty(); });
  };
  return low.anchor_identity() == high.anchor_identity() && (is_zoned(low) || is_zoned(high)) &&
         !never_after(low, high);
}

bool loses_order(const Transform& transform) {
  // Adding months to a time of day clamps several days to one, out of order.
  if (transform.kind == TransformKind::kMonths) return transform.from != Type::kDate;
  return (transform.kind == TransformKind::kFormat || transform.kind == TransformKind::kParse) &&
         !transform.format.keeps_order;
}

}  // namespace

TimeUnit cut_of(const Transforms& transforms) {
  TimeUnit longest = TimeUnit::kMicrosecond;
  for (const Transform& transform : transforms)
    longest = std::max(longest, period_cut_by(transform).value_or(longest));
  return longest;
}

Micros shift_before_cut(const Transforms& transforms) {
  const TimeUnit longest = cut_of(transforms);
  Micros shift = 0;
  for (const Transform& transform : transforms) {
    if (longest != TimeUnit::kMicrosecond && period_cut_by(transform) == longest) break;
    if (transform.kind == TransformKind::kShift) shift += transform.amount;
  }
  return shift;
}

std::string zones_in(const Transforms& transforms) {
  std::string zones;
  for (const Transform& transform : transforms) zones += transform.zone;
  return zones;
}

std::optional<Point> apply(const Transforms& transforms, Point point) {
  std::optional<Point> result = std::move(point);
  for (const Transform& transform : transforms) {
    if (result) result = apply_one(transform, std::move(*result));
  }
  return result;
}

ValueRange image(const Transforms& transforms, ValueRange window) {
  for (const Transform& transform : transforms) {
    if (loses_order(transform)) return ValueRange::obscured();
    const Type type = transform.assumed ? Type::kUnknown : transform.from;
    // Whether `> day` lets in the rest of that day depends on a type that is not known.
    for (const Interval& interval : window.intervals) {
      const bool open_day =
          interval.low && !interval.low->inclusive && interval.low->point.type == Type::kDate;
      if (transform.assumed && open_day && period_cut_by(transform)) window.exact = false;
      // Cutting would make a value of an interval that has none.
      if (period_cut_by(transform) && may_be_empty(interval)) window.exact = false;
    }
    // A column that is compared with dates only, and then given a time of day, is most likely a DATE.
    bool holds_days = transform.assumed && transform.kind == TransformKind::kConvert &&
                      transform.to != Type::kDate &&
                      (transform.zone.empty() || transform.to == Type::kTimestamp);
    window.for_each_end([&holds_days](const End& end) {
      holds_days = holds_days && (end.point.type == Type::kDate || end.point.type == Type::kUnknown);
    });
    map_ends(window, [&](End end, bool is_low) { return forward(transform, std::move(end), is_low, type); });
    if (type == Type::kDate || holds_days) window.grid = std::max(window.grid, TimeUnit::kDay);
    const bool moves = transform.kind == TransformKind::kShift || transform.kind == TransformKind::kMonths ||
                       !transform.zone.empty();
    // A shift moves values off their grid but leaves gaps between them, so the window is no longer exact.
    const Micros step = length_of(window.grid);
    const bool moves_by_steps =
        transform.kind == TransformKind::kShift && step != 0 && transform.amount % step == 0;
    if (moves && window.grid != TimeUnit::kMicrosecond && !moves_by_steps &&
        (transform.from != Type::kDate || transform.to != Type::kDate || window.grid > TimeUnit::kDay))
      window.off_grid = true;
    if (window.off_grid) window.exact = false;
    if (transform.amount < 0 && transform.to != Type::kInt64)
      window.lag = std::min(
          kAllTime,
          window.lag - (transform.amount * (transform.kind == TransformKind::kMonths ? 31 * kDay : 1)));
    const bool stays_on_days = window.grid == TimeUnit::kDay && transform.to == Type::kDate;
    if (moves && window.grid != TimeUnit::kMicrosecond && !stays_on_days) window.exact = false;
    window.grid = std::max(window.grid, period_cut_by(transform).value_or(window.grid));
    window.assumes_order_is_kept =
        window.assumes_order_is_kept || is_lenient(transform) ||
        (window.may_be_text && transform.assumed && transform.kind == TransformKind::kConvert);
    window.type = transform.assumed && transform.from == transform.to ? Type::kUnknown : transform.to;
  }
  return window;
}

ValueRange preimage(const Transforms& transforms, ValueRange window) {
  for (auto each = transforms.rbegin(); each != transforms.rend(); ++each) {
    const Transform& transform = *each;
    for (const Interval& interval : window.intervals) {
      const bool equality = transform.kind == TransformKind::kFormat && interval.is_single_value();
      if (loses_order(transform) && !equality) return ValueRange::obscured();
    }
    const bool has_single_value = std::ranges::any_of(window.intervals, &Interval::is_single_value);
    bool was_rounded = false;
    map_ends(window,
             [&](End end, bool is_low) { return backward(transform, std::move(end), is_low, was_rounded); });
    // A truncated value may never equal a computed one.
    if (has_single_value && was_rounded) window.exact = false;
    window.grid = TimeUnit::kMicrosecond;
    window.assumes_order_is_kept = window.assumes_order_is_kept || is_lenient(transform);
    window.type = transform.assumed ? Type::kUnknown : transform.from;
  }
  return window;
}

}  // namespace prunelint
