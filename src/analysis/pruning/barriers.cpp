#include <algorithm>
#include <unordered_set>

#include "analysis/names/columns.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/pushdown.h"
#include "analysis/windows/constants.h"
#include "text/source_file.h"

namespace prunelint {
namespace {

using ast::Expr;

class UsageSearch {
 public:
  explicit UsageSearch(Graph& graph) : graph_(graph) {}

  bool is_used(Column* column) {
    if (column == nullptr || !visited_.insert(column).second) return false;
    const Descent descent(graph_);
    const Relation& owner = *column->owner;
    if (owner.is_result || (owner.select != nullptr && owner.select->distinct)) return true;
    if (owner.output_scope != nullptr &&
        (names(owner.select->qualify, *owner.output_scope, {nullptr, column}) ||
         names(owner.select->having, *owner.output_scope, {nullptr, column}))) {
      return true;
    }
    return std::ranges::any_of(
        owner.uses, [&](const Use& use) { return is_live(*use.reader) && is_used_by(use, *column); });
  }

 private:
  bool names(const Expr* expr, Scope& scope, const ColumnRef& column) {
    std::vector<ColumnRef> columns;
    if (expr != nullptr) collect_columns(graph_, *expr, scope, columns);
    return std::ranges::find(columns, column) != columns.end();
  }

  bool is_used_by(const Use& use, Column& column) {
    Relation& reader = *use.reader;
    if (reader.kind == Relation::Kind::kSet) return is_used(column_above(graph_, reader, column));
    if (reader.kind != Relation::Kind::kSelect) return true;
    const ColumnRef ref{use.source, &column};
    Scope& scope = *reader.scope;
    const auto in_scope = [&](const Expr* expr) { return names(expr, scope, ref); };
    const auto in_outputs = [&](const Expr* expr) {
      return expr != nullptr && names(expr, *reader.output_scope, ref);
    };
    return in_scope(scope.where) || in_outputs(reader.select->having) || in_outputs(reader.select->qualify) ||
           std::ranges::any_of(reader.select->group_by, in_scope) ||
           std::ranges::any_of(scope.joins, [&](const JoinCondition& join) { return in_scope(join.on); }) ||
           std::ranges::any_of(item_columns(graph_, reader),
                               [&](Column* item) { return in_scope(item->value) && is_used(item); }) ||
           is_used(passed_through(graph_, reader, ref));
  }

  Graph& graph_;
  std::unordered_set<const Column*> visited_;
};

void collect_windows(const Expr* expr, std::vector<const Expr*>& out) {
  if (expr == nullptr || !expr->traits.window) return;
  if (expr->over != nullptr) out.push_back(expr);
  for (const Expr* child : expr->children) collect_windows(child, out);
}

// Whether a filter on the one takes or leaves each group of the key as a whole.
bool splits_alike(Context& context, const WrappedColumn& key, const WrappedColumn& filtered) {
  const std::optional<Transforms> of_key = transforms_of(context, key);
  const std::optional<Transforms> of_filter = transforms_of(context, filtered);
  if (!of_key || !of_filter) return true;
  const auto cut_by = [](const Transforms& transforms) {
    std::pair<std::string, TimeUnit> cut{"", TimeUnit::kMicrosecond};
    for (const Transform& each : transforms) {
      if (cut.first.empty()) cut.first = each.zone;
      if (each.kind == Transform::Kind::kFloor) cut.second = std::max(cut.second, each.grain);
      if (each.to == Type::kDate && each.from != Type::kDate)
        cut.second = std::max(cut.second, TimeUnit::kDay);
    }
    return cut;
  };
  const auto [key_zone, key_grain] = cut_by(*of_key);
  const auto [zone, grain] = cut_by(*of_filter);
  return key_grain <= grain && (key_zone == zone || key_grain < TimeUnit::kDay);
}

}  // namespace

bool is_used(Graph& graph, Column& column) { return UsageSearch(graph).is_used(&column); }

std::vector<const Expr*> used_windows(Graph& graph, Relation& select) {
  std::vector<const Expr*> windows;
  collect_windows(select.select->qualify, windows);
  for (Column* column : item_columns(graph, select)) {
    graph.spend();
    if (column->value->traits.window && is_used(graph, *column)) collect_windows(column->value, windows);
  }
  return windows;
}

bool all_partitioned_by(Context& context, const Relation& select, const std::vector<const Expr*>& windows,
                        const TrackedColumn& subject, const WrappedColumn& filtered) {
  Graph& graph = context.graph;
  return std::ranges::all_of(windows, [&](const Expr* call) {
    graph.spend(select.select->windows.size());
    return std::ranges::any_of(partition_keys(*call->over, *select.select), [&](const Expr* key) {
      // In QUALIFY a key may be a select-list alias.
      const bool sees_outputs =
          select.select->qualify != nullptr && lies_within(key->source, select.select->qualify->source);
      const std::optional<WrappedColumn> carrier =
          trace(graph, *key, sees_outputs ? *select.output_scope : *select.scope, subject);
      return carrier && carrier->layers.size() <= filtered.layers.size() &&
             splits_alike(context, *carrier, filtered);
    });
  });
}

}  // namespace prunelint
