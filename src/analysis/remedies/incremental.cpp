#include <algorithm>

#include "analysis/feeds/risks.h"
#include "analysis/remedies/remedies.h"
#include "catalog/table_name.h"
#include "catalog/zones.h"

namespace prunelint {
namespace {

// The target's column that holds the source's date. It is empty if there is none.
std::string date_column(const Feed& feed, const Table& target, const Relation& scan,
                        const Partitioning& source) {
  if (const Partitioning* own = target.partitions()) return own->column;
  const auto is_source_date = [&](const Column* base) {
    return base->owner == &scan && same_name(base->name, source.column);
  };
  for (const std::string_view column : feed.columns()) {
    if (std::ranges::any_of(feed.bases_for(column), is_source_date)) return std::string(column);
  }
  return source.kind == Partitioning::Kind::kTimeColumn && !feed.bases_for(source.column).empty()
             ? source.column
             : "";
}

std::string_view zone_of(const Feed& feed, std::string_view column) {
  std::string_view zone;
  for (const ast::Expr* value : feed.expressions_for(column)) {
    has_part(*value, [&zone](const ast::Expr& part) {
      if (part.kind == ast::Kind::kString && Zone::named(part.text) != nullptr) zone = part.source;
      return !zone.empty();
    });
  }
  return zone;
}

}  // namespace

Remedy incremental_form(const Feed& feed, const TablePtr& target, const Relation& scan,
                        std::string_view query) {
  const TablePtr& source = scan.table->facts;
  const Use& use = scan.uses[0];
  const bool is_named_here =
      lies_within(scan.name_span, query) && lies_within(scan.name_span, use.reader->query->source);
  const std::string column = date_column(feed, *target, scan, *source->partitions());
  return {remedy::LoadIncrementally{
      source, std::string(scan.table_name), query, is_named_here ? scan.name_span : std::string_view(),
      is_named_here && use.source->alias.data() != last_part(scan.table_name).data(), target, column,
      lookback_for(*source, scan.table_name), zone_of(feed, column)}};
}

}  // namespace prunelint
