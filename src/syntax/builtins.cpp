#include "syntax/builtins.h"

#include <algorithm>
#include <initializer_list>
#include <unordered_map>

#include "text/ascii.h"

namespace prunelint {
namespace {

using FunctionTable = std::unordered_map<std::string_view, Function, NameHash, NameEqual>;

FunctionTable make_function_table() {
  using enum Builtin;
  FunctionTable table;
  const auto add = [&table](Builtin builtin, Type family, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) table[name] = {builtin, family};
  };
  const auto add_family = [&add](Builtin builtin, const char* date, const char* timestamp,
                                 const char* datetime) {
    add(builtin, Type::kDate, {date});
    add(builtin, Type::kTimestamp, {timestamp});
    add(builtin, Type::kDatetime, {datetime});
  };
  add_family(kCurrent, "CURRENT_DATE", "CURRENT_TIMESTAMP", "CURRENT_DATETIME");
  add_family(kConstruct, "DATE", "TIMESTAMP", "DATETIME");
  add_family(kAdd, "DATE_ADD", "TIMESTAMP_ADD", "DATETIME_ADD");
  add_family(kSubtract, "DATE_SUB", "TIMESTAMP_SUB", "DATETIME_SUB");
  add_family(kDifference, "DATE_DIFF", "TIMESTAMP_DIFF", "DATETIME_DIFF");
  add_family(kTruncate, "DATE_TRUNC", "TIMESTAMP_TRUNC", "DATETIME_TRUNC");
  add_family(kFormatTime, "FORMAT_DATE", "FORMAT_TIMESTAMP", "FORMAT_DATETIME");
  add_family(kParseTime, "PARSE_DATE", "PARSE_TIMESTAMP", "PARSE_DATETIME");
  add(kCurrent, Type::kOther, {"CURRENT_TIME"});
  add(kToUnix, Type::kDate, {"UNIX_DATE"});
  add(kToUnix, Type::kTimestamp, {"UNIX_SECONDS", "UNIX_MILLIS", "UNIX_MICROS"});
  add(kFromUnix, Type::kDate, {"DATE_FROM_UNIX_DATE"});
  add(kFromUnix, Type::kTimestamp, {"TIMESTAMP_SECONDS", "TIMESTAMP_MILLIS", "TIMESTAMP_MICROS"});
  add(kLastDay, Type::kDate, {"LAST_DAY"});
  add(kGenerateDates, Type::kDate, {"GENERATE_DATE_ARRAY"});
  add(kGenerateDates, Type::kTimestamp, {"GENERATE_TIMESTAMP_ARRAY"});

  // These give BYTES, a FLOAT64, a TIME, JSON or an array.
  add(kOther, Type::kOther,
      {"MD5", "SHA1", "SHA256", "SHA512", "FROM_HEX", "FROM_BASE32", "FROM_BASE64", "CODE_POINTS_TO_BYTES"});
  add(kOther, Type::kOther,
      {"FLOAT64", "IEEE_DIVIDE", "SAFE_DIVIDE", "ROUND", "FLOOR", "CEIL", "TIME", "PARSE_TIME",
       "TIME_TRUNC"});
  add(kOther, Type::kOther, {"TO_JSON", "PARSE_JSON", "JSON_OBJECT", "JSON_ARRAY", "SPLIT"});

  const Type any = Type::kUnknown;
  add(kVolatile, any, {"RAND", "GENERATE_UUID"});
  add(kRangeBucket, any, {"RANGE_BUCKET"});
  add(kGenerateArray, any, {"GENERATE_ARRAY"});
  add(kCoalesce, any, {"COALESCE", "IFNULL"});
  add(kIf, any, {"IF"});
  add(kLeastOrGreatest, any, {"LEAST", "GREATEST"});
  add(kConcat, any, {"CONCAT"});
  add(kFormat, any, {"FORMAT"});
  add(kRowNumber, any, {"ROW_NUMBER"});
  add(kRank, any, {"RANK", "DENSE_RANK"});
  add(kEarlierRows, any, {"LAG", "FIRST_VALUE", "NTH_VALUE", "NTILE", "PERCENT_RANK", "CUME_DIST"});
  add(kMin, any, {"MIN"});
  add(kMax, any, {"MAX"});
  add(kAnyValue, any, {"ANY_VALUE", "MAX_BY", "MIN_BY"});
  add(kArrayAgg, any, {"ARRAY_AGG"});
  add(kCount, any, {"COUNT"});
  add(kOtherAggregate, any,
      {"SUM", "AVG", "COUNTIF", "STRING_AGG", "ARRAY_CONCAT_AGG", "LOGICAL_AND", "LOGICAL_OR"});
  add(kOtherAggregate, any, {"BIT_AND", "BIT_OR", "BIT_XOR", "CORR", "COVAR_POP", "COVAR_SAMP", "GROUPING"});
  add(kOtherAggregate, any, {"STDDEV", "STDDEV_POP", "STDDEV_SAMP", "VARIANCE", "VAR_POP", "VAR_SAMP"});
  add(kOtherAggregate, any,
      {"APPROX_COUNT_DISTINCT", "APPROX_QUANTILES", "APPROX_TOP_COUNT", "APPROX_TOP_SUM"});
  add(kOtherAggregate, any, {"HLL_COUNT.INIT", "HLL_COUNT.MERGE", "HLL_COUNT.MERGE_PARTIAL", "ST_UNION_AGG"});
  return table;
}

}  // namespace

Type type_named(std::string_view name) {
  for (const Type type :
       {Type::kDate, Type::kTimestamp, Type::kDatetime, Type::kInt64, Type::kString, Type::kBool}) {
    if (same_name(name, type_name(type))) return type;
  }
  for (const std::string_view alias : {"INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT"}) {
    if (same_name(name, alias)) return Type::kInt64;
  }
  return same_name(name, "BOOLEAN") ? Type::kBool : Type::kOther;
}

int fixed_width(std::string_view name) {
  const Type type = type_named(name);
  if (type == Type::kBool) return 1;
  const auto is_among = [name](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [name](std::string_view each) { return same_name(name, each); });
  };
  if (is_temporal(type) || type == Type::kInt64 || is_among({"FLOAT64", "FLOAT", "TIME"})) return 8;
  if (is_among({"NUMERIC", "DECIMAL", "INTERVAL", "RANGE"})) return 16;
  return is_among({"BIGNUMERIC", "BIGDECIMAL"}) ? 32 : 0;
}

std::string_view type_name(Type type) {
  switch (type) {
    case Type::kDate: return "DATE";
    case Type::kTimestamp: return "TIMESTAMP";
    case Type::kDatetime: return "DATETIME";
    case Type::kInt64: return "INT64";
    case Type::kString: return "STRING";
    case Type::kBool: return "BOOL";
    default: return {};
  }
}

Function function_named(std::string_view name) {
  static const FunctionTable kTable = make_function_table();
  const auto found = kTable.find(name);
  if (found != kTable.end()) return found->second;
  const bool qualified = name.find('.') != std::string_view::npos;
  return {qualified ? Builtin::kUserDefined : Builtin::kOther, Type::kUnknown};
}

}  // namespace prunelint
