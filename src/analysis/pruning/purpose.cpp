#include "analysis/pruning/purpose.h"

#include <algorithm>

#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"

namespace prunelint {
namespace {

using ast::Expr;

bool all_aggregates(const Expr* expr, bool (*fits)(const Expr&)) {
  if (expr == nullptr) return false;
  if (!expr->traits.aggregate) return true;
  if (expr->kind == ast::Kind::kCall && is_aggregate(expr->function.builtin)) return fits(*expr);
  return std::ranges::all_of(expr->children,
                             [fits](const Expr* child) { return all_aggregates(child, fits); });
}

bool only_aggregates(const Relation& select, bool (*fits)(const Expr&)) {
  return std::ranges::all_of(
      select.select->items, [fits](const ast::SelectItem& item) { return all_aggregates(item.value, fits); });
}

bool names_only_pseudo_columns(Graph& graph, const Relation& select) {
  std::vector<ColumnRef> columns;
  for (const ast::SelectItem& item : select.select->items) {
    if (item.star || item.value->traits.query || item.value->traits.hole) return false;
    const size_t before = columns.size();
    collect_columns(graph, *item.value, *select.scope, columns);
    // A name that is not a column may stand for a whole row.
    if (item.value->traits.name && columns.size() == before) return false;
  }
  if (select.scope->where != nullptr) collect_columns(graph, *select.scope->where, *select.scope, columns);
  const bool counts = only_aggregates(select, [](const Expr& call) { return call.calls(Builtin::kCount); });
  return (counts || !columns.empty()) && std::ranges::all_of(columns, [](const ColumnRef& ref) {
           return is_pseudo_column(ref.column->name);
         });
}

size_t joined_tables(const Scope& scope) {
  return static_cast<size_t>(std::ranges::count_if(scope.sources, [](const Source* source) {
    return source->relation->reads_tables && !aggregates_everything(*source->relation);
  }));
}

}  // namespace

Purpose purpose_of(Graph& graph, const Relation& scan) {
  // Walk up through plain selects and unions to the aggregate, if there is one.
  for (const Relation* relation = &scan; relation->uses.size() == 1;) {
    const bool direct = relation == &scan;
    relation = relation->uses[0].reader;
    graph.spend();
    if (relation->kind == Relation::Kind::kSet) continue;
    if (relation->kind != Relation::Kind::kSelect || relation->scope->sources.size() != 1) break;
    if (direct && names_only_pseudo_columns(graph, *relation)) return Purpose::kMetadata;
    if (!aggregates_everything(*relation)) continue;
    const auto is_extreme = [](const Expr& call) {
      return call.calls(Builtin::kMax) || call.calls(Builtin::kMin);
    };
    return only_aggregates(*relation, is_extreme) ? Purpose::kWatermark : Purpose::kRows;
  }
  return Purpose::kRows;
}

Feeding FeedingSearch::of(const Relation& relation) {
  if (const auto known = known_.find(&relation); known != known_.end()) return known->second;
  Feeding best = relation.is_statement_input ? Feeding::kAlone : Feeding::kLookup;
  for (const Use& use : relation.uses) {
    const Relation& reader = *use.reader;
    const bool is_statement = reader.kind == Relation::Kind::kStatement;
    Feeding own = is_statement ? Feeding::kAlone : of(reader);
    // The first source of a statement is its target.
    const size_t first = is_statement ? 1 : 0;
    if (use.source != nullptr && use.source->index != first) {
      own = reader.scope->sources[first]->relation->reads_tables ? Feeding::kLookup : own;
    } else if (use.source != nullptr && joined_tables(*reader.scope) > first + 1) {
      own = std::max(own, Feeding::kFirstInJoin);
    }
    best = std::min(best, own);
  }
  return known_[&relation] = best;
}

}  // namespace prunelint
