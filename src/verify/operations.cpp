#include "verify/operations.h"

#include <algorithm>

#include "text/format.h"

namespace prunelint::verify {
namespace {

using State = Value::State;

Value from_text(const Value& text, Type type) {
  if (text.state != State::kKnown) return {text.state, type};
  if (type == Type::kInt64) {
    const std::optional<int64_t> number = parse_integer(text.text);
    return {number ? State::kKnown : State::kFails, type, number.value_or(0)};
  }
  const std::optional<Micros> time = parse_time(text.text);
  // A literal may end in the name of a zone, which is not read here.
  if (!time) return {text.text.size() > 10 ? State::kUnknown : State::kFails, type};
  return {type == Type::kDate && text.text.find(':') != std::string::npos ? State::kFails : State::kKnown,
          type, *time};
}

}  // namespace

Value time_value(State state, Type type, Micros time) {
  constexpr Micros kFirst = -719'162 * kDay;
  constexpr Micros kEnd = 2'932'897 * kDay;
  return {state == State::kKnown && (time < kFirst || time >= kEnd) ? State::kFails : state, type, time};
}

Value coerced(Value value, Type type, World& world) {
  if (value.type == type || type == Type::kUnknown || value.state == State::kInvalid) return value;
  if (value.is_literal && is_temporal(type)) return from_text(value, type);
  if (value.type != Type::kUnknown && (value.type != Type::kDate || type != Type::kDatetime)) return kRefused;
  world.coercions += value.type == Type::kDate ? 1 : 0;
  value.type = type;
  return value;
}

Value converted(Value value, Type type, const Zone* zone) {
  if (value.type == Type::kUnknown || (value.type == type && zone == nullptr))
    return {value.state, type, value.number, value.text};
  if (type == Type::kString)
    return value.type == Type::kDate ? formatted_time(value, "%F", nullptr)
                                     : Value{std::max(value.state, State::kUnknown), type};
  if (value.type == Type::kString) {
    if (zone == nullptr) return from_text(value, type);
    if (type != Type::kTimestamp && !value.is_literal) return kRefused;
    value = from_text(value, type == Type::kTimestamp ? Type::kDatetime : Type::kTimestamp);
  }
  // A zone stands between a TIMESTAMP and a time without one.
  if (!is_temporal(value.type) || !is_temporal(type) ||
      (zone != nullptr && (value.type == Type::kTimestamp) == (type == Type::kTimestamp)))
    return kRefused;
  Micros time = value.number;
  if (zone != nullptr) time = type == Type::kTimestamp ? zone->from_local(time) : zone->to_local(time);
  return time_value(value.state, type, type == Type::kDate ? floor_to(time, TimeUnit::kDay) : time);
}

Value as_argument(Value value, Type family, World& world) {
  if (value.is_literal) return coerced(std::move(value), family, world);
  if (value.type == Type::kDate && family != Type::kDate)
    return coerced(std::move(value), Type::kDatetime, world);
  return is_temporal(value.type) || value.type == Type::kUnknown ? value : kRefused;
}

Value moved(const Value& time, const Value& count, TimeUnit unit, int64_t sign) {
  if ((time.type == Type::kDate && unit < TimeUnit::kDay) ||
      (time.type == Type::kTimestamp && unit > TimeUnit::kDay))
    return kRefused;
  if (count.type != Type::kInt64 && count.type != Type::kUnknown) return kRefused;
  const State state = std::max(time.state, count.state);
  const int64_t most = unit >= TimeUnit::kMonth ? 12'000 : kAllTime / length_of(unit);
  if (count.number > most || count.number < -most) return {std::max(state, State::kFails), time.type};
  const int64_t steps = sign * count.number;
  return time_value(state, time.type,
                    unit >= TimeUnit::kMonth ? add_months(time.number, steps * months_in(unit))
                                             : time.number + (steps * length_of(unit)));
}

Value truncated(const Value& time, TimeUnit grain, const Zone* zone) {
  if ((time.type == Type::kDate && grain < TimeUnit::kDay) ||
      (zone != nullptr && time.type != Type::kTimestamp && time.type != Type::kUnknown))
    return kRefused;
  if (zone == nullptr) return time_value(time.state, time.type, floor_to(time.number, grain));
  const Micros local = zone->to_local(time.number);
  // An hour that comes twice is two hours.
  const Micros start = grain < TimeUnit::kDay ? time.number - (local - floor_to(local, grain))
                                              : zone->from_local(floor_to(local, grain));
  return time_value(time.state, Type::kTimestamp, start);
}

Value difference(const Value& later, const Value& earlier, TimeUnit unit) {
  if ((later.type == Type::kDate && unit < TimeUnit::kDay) ||
      (later.type == Type::kTimestamp && unit > TimeUnit::kDay))
    return kRefused;
  const State state =
      std::max({later.state, earlier.state, unit >= TimeUnit::kMonth ? State::kUnknown : State::kKnown});
  if (state != State::kKnown) return {state, Type::kInt64};
  // Timestamps count whole units, and the other types count the boundaries between the two.
  const Micros apart = later.type == Type::kTimestamp
                           ? later.number - earlier.number
                           : floor_to(later.number, unit) - floor_to(earlier.number, unit);
  return {state, Type::kInt64, apart / length_of(unit)};
}

Value formatted_time(const Value& time, std::string_view pattern, const Zone* zone) {
  const Value local = zone != nullptr ? converted(time, Type::kDatetime, zone) : time;
  Value text{local.state, Type::kString};
  if (local.state != State::kKnown) return text;
  const std::string whole = format_time(local.number) + " 00";
  for (size_t at = 0; at < pattern.size(); ++at) {
    switch (pattern[at] == '%' && at + 1 < pattern.size() ? pattern[++at] : '\0') {
      case '\0': text.text += pattern[at]; break;
      case 'F': text.text.append(whole, 0, 10); break;
      case 'Y': text.text.append(whole, 0, 4); break;
      case 'm': text.text.append(whole, 5, 2); break;
      case 'd': text.text.append(whole, 8, 2); break;
      case 'H': text.text.append(whole, 11, 2); break;
      default: text.state = State::kUnknown;
    }
  }
  return text;
}

Value parsed_time(const Value& text, std::string_view pattern, Type type) {
  if (text.type != Type::kString && text.type != Type::kUnknown) return kRefused;
  const bool is_compact = pattern == "%Y%m%d";
  if (!is_compact && pattern != "%F" && pattern != "%Y-%m-%d")
    return {std::max(text.state, State::kUnknown), type};
  if (text.state != State::kKnown) return {text.state, type};
  const std::string_view digits = text.text;
  if (digits.size() != (is_compact ? 8 : 10)) return {State::kFails, type};
  const std::optional<Micros> time = parse_time(
      is_compact ? formatted("{}-{}-{}", digits.substr(0, 4), digits.substr(4, 2), digits.substr(6))
                 : text.text);
  return {time ? State::kKnown : State::kFails, type, time.value_or(0)};
}

}  // namespace prunelint::verify
