#include "analysis/values/point.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "catalog/zones.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

// Past these limits a value is treated as opaque, which keeps long chains of SET linear.
constexpr size_t kMaxSteps = 12;
constexpr size_t kMaxSpelling = 2'000;
// Nobody would write a bound with more calls around it, or could review one.
constexpr size_t kMaxAddedCalls = 4;

bool is_spelled_as_literal(const Point& point) {
  return point.is_plain_literal() && point.sql.variables.empty();
}

// Rewrites the spelling as FUNCTION(text, more).
void spell_call(Point& point, std::string_view function, const std::string& more) {
  Spelling& sql = point.sql;
  sql.date_text.clear();
  if (point.is_array || point.type == Type::kString || sql.text.size() > kMaxSpelling ||
      (++sql.added_calls > kMaxAddedCalls && !is_spelled_as_literal(point)))
    sql.text.clear();
  if (!sql.text.empty())
    sql.text = formatted("{}({}{}{})", keyword(function, point.sql.lower_case), sql.text,
                         more.empty() ? "" : ", ", more);
}

void spell_interval(Point& point, int64_t count, std::string_view part) {
  point.sql.date_text.clear();
  if (point.sql.text.empty()) return;
  // `IFNULL(MAX(day), DATE '9999-12-31')` is a usual way to leave an end open.
  const bool is_at_an_end = year_of(point.literal) == (count < 0 ? 1 : 9999);
  if (point.anchor ? point.anchor->kind != Anchor::Kind::kClock && !point.anchor->is_run_time : is_at_an_end)
    point.sql.may_overflow = true;
  spell_call(point, formatted("{}_{}", type_name(point.type), count < 0 ? "SUB" : "ADD"),
             keyword(formatted("INTERVAL {} {}", std::abs(count), part), point.sql.lower_case));
}

Point settled(Point point) {
  const bool too_far =
      std::ranges::any_of(point.steps, [](const Step& step) { return std::abs(step.amount) > kAllTime; });
  if (point.steps.size() > kMaxSteps || too_far || std::abs(point.literal) > kAllTime) {
    Point opaque = opaque_point(point.identity(), {}, point.type);
    opaque.sql = std::move(point.sql);
    return opaque;
  }
  if (!point.is_plain_literal() || point.type == Type::kString) return point;
  point.alignment = std::gcd(point.literal, kDay);
  // A literal that came out of a variable is still spelled with the variable.
  if (!point.sql.variables.empty() || point.sql.text.empty()) return point;
  Point literal = literal_point(point.literal, point.type, point.sql.lower_case);
  literal.sql.source = point.sql.source;
  return literal;
}

void push_shift(Point& point, int64_t amount) {
  point.alignment = std::gcd(point.alignment, amount);
  if (point.is_plain_literal()) {
    point.literal += amount;
    return;
  }
  if (point.steps.empty() || point.steps.back().kind != Step::Kind::kShift)
    point.steps.push_back({Step::Kind::kShift});
  point.steps.back().amount += amount;
  if (point.steps.back().amount == 0) point.steps.pop_back();
}

// `DATE(day - INTERVAL 1 SECOND)` is the day before, whatever the anchor.
bool is_shifted_from_a_start(const Point& point, TimeUnit grain) {
  if (grain > TimeUnit::kDay || point.steps.size() < 2) return false;
  const Step& before = point.steps[point.steps.size() - 2];
  return point.steps.back().kind == Step::Kind::kShift && before.kind == Step::Kind::kFloor &&
         before.grain == grain;
}

// Whole grains of a shift move after the floor, so that equal values get equal steps.
void push_floor(Point& point, TimeUnit grain) {
  if (point.aligned_to(grain)) return;
  const Micros length = length_of(grain);
  if (point.is_plain_literal()) {
    point.literal = floor_to(point.literal, grain);
  } else if (is_shifted_from_a_start(point, grain)) {
    const int64_t amount = point.steps.back().amount;
    push_shift(point, floor_to(amount, grain) - amount);
  } else {
    int64_t whole = 0;
    if (length != 0 && !point.steps.empty() && point.steps.back().kind == Step::Kind::kShift) {
      whole = point.steps.back().amount / length * length;
      push_shift(point, -whole);
    }
    const auto is_finer_floor = [grain](const Step& step) {
      return step.kind == Step::Kind::kFloor && step.grain <= std::min(grain, TimeUnit::kDay);
    };
    if (!point.steps.empty() && is_finer_floor(point.steps.back())) point.steps.pop_back();
    point.steps.push_back({Step::Kind::kFloor, 0, grain});
    push_shift(point, whole);
  }
  point.alignment = length == 0 ? kDay : std::min(length, kDay);
}

void push_zone(Point& point, Step::Kind direction, const std::string& zone) {
  if (zone.empty()) return;
  if (const std::optional<Micros> offset = parse_utc_offset(zone)) {
    push_shift(point, direction == Step::Kind::kToLocal ? *offset : -*offset);
    return;
  }
  const Step undone{Step::Kind::kFromLocal, 0, TimeUnit::kDay, zone};
  const bool to_local = direction == Step::Kind::kToLocal;
  if (to_local && !point.steps.empty() && point.steps.back() == undone) {
    point.steps.pop_back();
    point.alignment = std::exchange(point.local_alignment, 1);
  } else if (const Zone* rules = to_local && point.is_plain_literal() ? Zone::named(zone) : nullptr) {
    point.literal = rules->to_local(point.literal);
  } else {
    point.steps.push_back({direction, 0, TimeUnit::kDay, zone});
    point.local_alignment = to_local ? 1 : point.alignment;
    point.alignment = 1;
  }
}

}  // namespace

std::string keyword(std::string_view word, bool lower_case) {
  return lower_case ? prunelint::lower_case(word) : std::string(word);
}

bool Point::runs_with_the_clock() const {
  return anchored_on(Anchor::Kind::kClock) && std::ranges::count(steps, Step::Kind::kFloor, &Step::kind) == 0;
}

uint64_t Point::identity() const {
  uint64_t hash = mix(anchor_identity(), static_cast<uint64_t>(literal));
  for (const Step& step : steps) {
    hash = mix(mix(hash, static_cast<uint64_t>(step.kind) << 8 | static_cast<uint64_t>(step.grain)),
               static_cast<uint64_t>(step.amount) + hash_name(step.zone));
  }
  return hash;
}

bool Point::aligned_to(TimeUnit grain) const {
  if (is_plain_literal()) return floor_to(literal, grain) == literal;
  if (grain <= TimeUnit::kDay) return alignment % length_of(grain) == 0;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (step->kind == Step::Kind::kFloor)
      return step->grain == grain || (grain >= TimeUnit::kMonth && step->grain > grain);
    const int64_t period = step->kind == Step::Kind::kMonths ? months_in(grain) : length_of(grain);
    if (step->kind > Step::Kind::kMonths || period == 0 || step->amount % period != 0) break;
  }
  return false;
}

Point literal_point(int64_t value, Type type, bool lower_case) {
  Point point;
  point.literal = value;
  point.type = type;
  point.alignment = std::gcd(value, kDay);
  point.sql.lower_case = lower_case;
  point.sql.text = type == Type::kInt64 ? std::to_string(value)
                                        : formatted("{} '{}'", keyword(type_name(type), point.sql.lower_case),
                                                    format_time(value));
  if (type != Type::kInt64 && (year_of(value) < 1 || year_of(value) > 9999)) point.sql.text.clear();
  return point;
}

Point anchored_point(Anchor anchor) {
  Point point;
  point.type = anchor.type;
  point.alignment = unit_of(anchor.type);
  point.anchor = std::make_shared<const Anchor>(std::move(anchor));
  return point;
}

Point opaque_point(uint64_t identity, std::string_view name, Type type) {
  return anchored_point({.identity = identity,
                         .label = name.empty() ? "a computed value" : formatted("`{}`", name),
                         .type = type,
                         .name = std::string(name)});
}

Point assume_type(Point point, Type type) {
  if (point.type != Type::kUnknown) return point;
  point.type = type;
  if (type == Type::kDate) point.alignment = kDay;
  return point;
}

Point shifted(Point point, int64_t amount) {
  if (amount == 0) return point;
  if (point.type == Type::kDate && amount % kDay != 0) point = converted(std::move(point), Type::kDatetime);
  if (point.type == Type::kInt64) {
    if (point.is_array) point.sql.text.clear();
    if (!point.sql.text.empty())
      point.sql.text = formatted("({}) {} {}", point.sql.text, amount < 0 ? '-' : '+', std::abs(amount));
  } else {
    TimeUnit part = TimeUnit::kDay;
    while (amount % length_of(part) != 0) part = static_cast<TimeUnit>(static_cast<int>(part) - 1);
    // Nobody would round with a fraction of a second.
    if (part < TimeUnit::kSecond && !is_spelled_as_literal(point)) point.sql.text.clear();
    spell_interval(point, amount / length_of(part), grain_name(part));
  }
  push_shift(point, amount);
  return settled(std::move(point));
}

Point shifted_months(Point point, int64_t months) {
  if (months == 0) return point;
  // TIMESTAMP_ADD takes no months.
  if (point.type == Type::kTimestamp) {
    const Type civil = point.aligned_to(TimeUnit::kDay) ? Type::kDate : Type::kDatetime;
    return converted(shifted_months(converted(std::move(point), civil), months), Type::kTimestamp);
  }
  spell_interval(point, months, "MONTH");
  if (point.is_plain_literal()) {
    point.literal = add_months(point.literal, months);
  } else {
    point.steps.push_back({Step::Kind::kMonths, months});
  }
  return settled(std::move(point));
}

Point advanced(Point point, TimeUnit grain) {
  return grain >= TimeUnit::kMonth ? shifted_months(std::move(point), months_in(grain))
                                   : shifted(std::move(point), length_of(grain));
}

Point floored(Point point, TimeUnit grain) {
  if (point.aligned_to(grain)) return point;
  // A parameter that meets a DATETIME may be a DATE, which has no hours to cut.
  if (grain < TimeUnit::kDay && point.type == Type::kDatetime && point.anchor &&
      point.anchor->type == Type::kUnknown && point.steps.empty())
    point.sql.text.clear();
  spell_call(point, formatted("{}_TRUNC", type_name(point.type)),
             keyword(grain_name(grain), point.sql.lower_case));
  push_floor(point, grain);
  return settled(std::move(point));
}

Point ceiled(Point point, TimeUnit grain) {
  if (point.aligned_to(grain)) return point;
  const int64_t unit = unit_of(point.type);
  return advanced(floored(shifted(std::move(point), -unit), grain), grain);
}

Point on_grid(const Point& point, TimeUnit grid) {
  const auto has_zone = [](const Step& step) { return !step.zone.empty(); };
  if (grid == TimeUnit::kMicrosecond || (point.steps.empty() && point.aligned_to(grid)) ||
      std::ranges::any_of(point.steps, has_zone))
    return point;
  Point moved = floored({.anchor = point.anchor, .type = point.type, .format = point.format}, grid);
  for (const Step& step : point.steps) {
    if (step.kind == Step::Kind::kShift) moved = shifted(std::move(moved), step.amount);
    if (step.kind == Step::Kind::kMonths) moved = shifted_months(std::move(moved), step.amount);
    if (step.kind == Step::Kind::kFloor) moved = floored(std::move(moved), step.grain);
  }
  return moved;
}

Point converted(Point point, Type type, const std::string& zone) {
  const Type from = point.type;
  if (from == type) return point;
  // A zone stands between a TIMESTAMP and a time without one, so a bare literal here is a TIMESTAMP.
  if (!zone.empty() && is_temporal(from) && from != Type::kTimestamp && type != Type::kTimestamp)
    return converted(converted(std::move(point), Type::kTimestamp), type, zone);
  const Spelling before = point.sql;
  spell_call(point, type_name(type), zone.empty() ? zone : "'" + zone + "'");
  if (from == Type::kDate && !point.is_array) {
    point.sql.date_text = before.text;
    point.sql.date_zone = zone;
  } else if (type == Type::kDate && !before.date_text.empty() && before.date_zone == zone) {
    point.sql.text = before.date_text;
    point.sql.added_calls = before.added_calls - std::min<size_t>(before.added_calls, 1);
  }
  if (zone.starts_with('?')) point.sql.text.clear();
  if (from != Type::kString)
    push_zone(point, type == Type::kTimestamp ? Step::Kind::kFromLocal : Step::Kind::kToLocal, zone);
  if (type == Type::kDate) push_floor(point, TimeUnit::kDay);
  point.type = type;
  point.format.clear();
  if (from == Type::kString && point.is_plain_literal() && before.variables.empty())
    return literal_point(point.literal, type, before.lower_case);
  return settled(std::move(point));
}

}  // namespace prunelint
