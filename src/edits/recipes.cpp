#include "catalog/table_name.h"
#include "edits/speller.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr size_t kLongestShownQuery = 600;

// `column >= resume_from`, where the variable is a DATE.
std::string from_checkpoint(std::string_view column, Type type, std::string_view zone = {}) {
  if (!zone.empty() && (type == Type::kTimestamp || type == Type::kUnknown))
    return formatted("{} >= TIMESTAMP(resume_from, {})", column, zone);
  if (type == Type::kString) return formatted("{} >= FORMAT_DATE('%Y%m%d', resume_from)", column);
  if (type == Type::kUnknown) return formatted("DATE({}) >= resume_from", column);
  return type == Type::kDate ? formatted("{} >= resume_from", column)
                             : formatted("{} >= {}(resume_from)", column, type_name(type));
}

std::string bounded_query(const remedy::LoadIncrementally& load) {
  const Partitioning& source = *load.source->partitions();
  const std::string filter = from_checkpoint(source.column, load.source->partition_type(), load.zone);
  // A star does not pass pseudo-columns on, which the query may use.
  if (load.scan.empty() || load.query.size() > kLongestShownQuery ||
      source.kind != Partitioning::Kind::kTimeColumn)
    return formatted("<the query, with `{}` where it reads `{}`>", filter, load.source_name);
  const Span span = span_in(load.scan, load.query);
  return formatted("{}(SELECT * FROM {} WHERE {}){}{}", load.query.substr(0, span.begin), load.scan, filter,
                   load.scan_has_alias ? "" : formatted(" AS `{}`", last_part(load.source_name)),
                   load.query.substr(span.end));
}

}  // namespace

Spelled incremental_recipe(const remedy::LoadIncrementally& load, std::string_view target) {
  const std::string column = load.date_column.empty() ? "<date column>" : load.date_column;
  const Partitioning* own = load.target->partitions();
  const Type type = own != nullptr ? load.target->partition_type() : Type::kUnknown;
  std::string start = formatted("DATE_SUB({}, INTERVAL {} DAY)",
                                type == Type::kDate ? "MAX(" + column + ")"
                                                    : "DATE(MAX(" + column +
                                                          (type == Type::kTimestamp && !load.zone.empty()
                                                               ? "), " + std::string(load.zone) + ")"
                                                               : "))"),
                                (load.lookback + kDay - 1) / kDay);
  if (own != nullptr && own->grain > Grain::kDay)
    start = formatted("DATE_TRUNC({}, {})", start, grain_name(own->grain));
  return advice(
      formatted(
          "resume from the newest `{}` less a lookback, and overwrite from there with `MERGE ... ON FALSE`; "
          "a missed run heals itself. This holds if each output row comes from source rows of its own date{}",
          column, own != nullptr ? "" : ", and saves most once the table is partitioned on it"),
      formatted("DECLARE resume_from DATE DEFAULT (\n  SELECT IFNULL({0}, DATE '1970-01-01') FROM "
                "{1}{4}\n);\nMERGE {1} AS t\nUSING ({2}) AS s\nON FALSE\nWHEN NOT MATCHED BY SOURCE AND {3} "
                "THEN DELETE\nWHEN NOT MATCHED THEN INSERT ROW;",
                start, target, bounded_query(load),
                from_checkpoint("t." + column, type, type == Type::kTimestamp ? load.zone : ""),
                load.target->requires_partition_filter == true ? " WHERE " + column + " IS NOT NULL" : ""));
}

}  // namespace prunelint
