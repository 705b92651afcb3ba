// BigQuery's operations on dates and times, with the types that they take and give.
#pragma once

#include "catalog/zones.h"
#include "verify/term.h"

namespace prunelint::verify {

inline const Value kRefused{Value::State::kInvalid};

// It fails if the time lies outside the years 1 to 9999.
Value time_value(Value::State state, Type type, Micros time);

// A conversion that needs no cast: of a literal, or of a DATE to a DATETIME.
Value coerced(Value value, Type type, World& world);
// CAST, and the functions DATE, DATETIME and TIMESTAMP. Without a zone, UTC is meant.
Value converted(Value value, Type type, const Zone* zone);

// The first argument of a function such as DATE_ADD, whose `family` is DATE.
Value as_argument(Value value, Type family, World& world);
Value moved(const Value& time, const Value& count, TimeUnit unit, int64_t sign);
Value truncated(const Value& time, TimeUnit grain, const Zone* zone);
Value difference(const Value& later, const Value& earlier, TimeUnit unit);
Value formatted_time(const Value& time, std::string_view pattern, const Zone* zone);
Value parsed_time(const Value& text, std::string_view pattern, Type type);

}  // namespace prunelint::verify
