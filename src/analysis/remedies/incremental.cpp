#include "analysis/remedies/incremental.h"

#include <algorithm>

#include "analysis/feeds/risks.h"
#include "analysis/state/script_state.h"
#include "catalog/table_name.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr size_t kLongestShownQuery = 600;

// `column >= resume_from`, where the variable is a DATE.
std::string from_checkpoint(std::string_view column, Type type) {
  if (type == Type::kString) return formatted("{} >= FORMAT_DATE('%Y%m%d', resume_from)", column);
  if (type == Type::kUnknown) return formatted("DATE({}) >= resume_from", column);
  return type == Type::kDate ? formatted("{} >= resume_from", column)
                             : formatted("{} >= {}(resume_from)", column, type_name(type));
}

// The target's column that holds the source's date.
std::string date_column(const LoadContext& loading, const Relation& scan, const Partitioning& source) {
  if (const Partitioning* own = loading.table.partitions()) return own->column;
  for (const std::string_view column : loading.feed.columns()) {
    const auto is_source_date = [&](const Column* base) {
      return base->owner == &scan && same_name(base->name, source.column);
    };
    if (std::ranges::any_of(loading.feed.bases_for(column), is_source_date)) return std::string(column);
  }
  return source.kind == Partitioning::Kind::kTimeColumn && !loading.feed.bases_for(source.column).empty()
             ? source.column
             : "<date column>";
}

std::string bounded_query(const Relation& scan, const Partitioning& source, std::string_view query) {
  const std::string filter = from_checkpoint(source.column, scan.table->facts->partition_type());
  const bool named_in_query =
      lies_within(scan.name_span, query) && lies_within(scan.name_span, scan.uses[0].reader->query->source);
  // A star does not pass pseudo-columns on, which the query may use.
  if (!named_in_query || query.size() > kLongestShownQuery ||
      source.kind != Partitioning::Kind::kTimeColumn) {
    return formatted("SELECT ... FROM `{}` WHERE {}", scan.table_name, filter);
  }
  const Span site = span_in(scan.name_span, query);
  const bool has_alias = scan.uses[0].source->alias.data() != last_part(scan.table_name).data();
  return formatted("{}(SELECT * FROM {} WHERE {}){}{}", query.substr(0, site.begin), scan.name_span, filter,
                   has_alias ? "" : formatted(" AS `{}`", last_part(scan.table_name)),
                   query.substr(site.end));
}

}  // namespace

Rewrite incremental_form(const LoadContext& loading, const Read& target, const Relation& scan,
                         std::string_view query) {
  const Table& source = *scan.table->facts;
  const Partitioning& partitions = *source.partitions();
  Rewrite rewrite;
  if (partitions.kind == Partitioning::Kind::kIntegerRange) {
    rewrite.advice = formatted(
        "load only the range of `{}` that can have changed, and overwrite it with `MERGE ... ON FALSE`",
        partitions.column);
    return rewrite;
  }
  const std::string column = date_column(loading, scan, partitions);
  const Partitioning* own = loading.table.partitions();
  const Type type = own != nullptr ? loading.table.partition_type() : Type::kUnknown;
  const Micros days = (lookback_for(source, scan.table_name) + kDay - 1) / kDay;
  std::string start =
      formatted("DATE_SUB({}, INTERVAL {} DAY)",
                type == Type::kDate ? "MAX(" + column + ")" : "DATE(MAX(" + column + "))", days);
  if (own != nullptr && own->grain > Grain::kDay)
    start = formatted("DATE_TRUNC({}, {})", start, grain_name(own->grain));

  rewrite.advice = formatted(
      "resume from the newest `{}` less a lookback, and overwrite from there with `MERGE ... ON FALSE`; a "
      "missed run heals itself. "
      "This holds if each output row comes from source rows of its own date{}",
      column, own != nullptr ? "" : ", and saves most once the table is partitioned on it");
  rewrite.snippet = formatted(
      "DECLARE resume_from DATE DEFAULT (\n  SELECT IFNULL({}, DATE '1970-01-01') FROM {}\n);\n"
      "MERGE {} AS t\nUSING ({}) AS s\nON FALSE\nWHEN NOT MATCHED BY SOURCE AND {} THEN DELETE\nWHEN NOT "
      "MATCHED THEN INSERT ROW;",
      start, target.name_span, target.name_span, bounded_query(scan, partitions, query),
      from_checkpoint("t." + column, type));
  return rewrite;
}

Rewrite bound_source(const Read& source) {
  Rewrite rewrite;
  rewrite.predicate = source.column + " >= <start>";
  rewrite.advice =
      formatted("add `{}` where the table is read, with a constant start that covers every row needed",
                rewrite.predicate);
  if (source.cause == Cause::kOrBranch)
    rewrite.advice = formatted("bound every branch, as in `(... OR ...) AND {}`", rewrite.predicate);
  if (source.watermark) {
    rewrite.advice =
        formatted("to skip the scan, ask INFORMATION_SCHEMA.PARTITIONS, or bound the subquery with `{}`",
                  rewrite.predicate);
  }
  return rewrite;
}

}  // namespace prunelint
