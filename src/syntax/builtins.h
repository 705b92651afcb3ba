// The types and functions that the analysis tells apart.
#pragma once

#include <cstdint>
#include <string_view>

namespace prunelint {

enum class Type : uint8_t { kUnknown, kDate, kTimestamp, kDatetime, kInt64, kString, kBool, kOther };

Type type_named(std::string_view name);
std::string_view type_name(Type type);
// The bytes that a value of the named type is billed as; 0 if that depends on the value.
int fixed_width(std::string_view name);

constexpr bool is_temporal(Type type) {
  return type == Type::kDate || type == Type::kTimestamp || type == Type::kDatetime;
}

enum class Builtin : uint8_t {
  kOther,
  kUserDefined,
  kVolatile,
  // Date and time functions.
  kCurrent,
  kConstruct,
  kAdd,
  kSubtract,
  kDifference,
  kTruncate,
  kFormatTime,
  kParseTime,
  kToUnix,
  kFromUnix,
  kLastDay,
  kGenerateDates,
  // Others.
  kRangeBucket,
  kGenerateArray,
  kCoalesce,
  kIf,
  kLeastOrGreatest,
  kConcat,
  kFormat,
  // Window functions that take no aggregate.
  kRowNumber,
  kRank,         // Rows that tie get the same.
  kEarlierRows,  // It is any other whose value comes from the rows before.
  // Aggregates.
  kMin,
  kMax,
  kAnyValue,
  kArrayAgg,
  kCount,
  kOtherAggregate,
};

// DATE_ADD is {kAdd, kDate}; TIMESTAMP_ADD is {kAdd, kTimestamp}.
struct Function {
  Builtin builtin = Builtin::kOther;
  Type family = Type::kUnknown;
};

Function function_named(std::string_view name);

constexpr bool is_aggregate(Builtin builtin) { return builtin >= Builtin::kMin; }

constexpr bool is_time_function(Builtin builtin) {
  return builtin >= Builtin::kCurrent && builtin <= Builtin::kGenerateDates;
}

}  // namespace prunelint
