#include "analysis/rows/decided.h"

#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/remedies/key_moves.h"

namespace prunelint {

void Decided::hold(const ast::Expr& value, Scope& scope) {
  known_.clear();
  for (const Column* column : columns_behind(graph_, value, scope)) {
    if (!held_.insert(column).second) continue;
    by_owner_[column->owner].push_back(column);
    if (column->is_base()) names_.insert(column->name);
    if (column->value == nullptr) continue;
    const auto hides_columns = [&](const ast::Expr& part) {
      const Binding& binding = resolve(graph_, part, *column->owner->scope);
      return part.traits.hole || part.traits.window || part.traits.query || part.calls(Builtin::kVolatile) ||
             (binding.is_part && binding.ref.column == nullptr);
    };
    is_in_doubt_ = is_in_doubt_ || has_part(*column->value, hides_columns);
  }
}

void Decided::follow_equalities(Scope& scope) {
  const std::vector<const ast::Expr*> conditions = conditions_of(scope);
  // The second pass takes a chain of joins that is written against the flow.
  for (int pass = 0; pass < 2; ++pass) {
    for (const ast::Expr* condition : conditions) {
      const ast::Expr* equality = equality_in(*condition);
      for (size_t side = 0; equality != nullptr && side < 2; ++side) {
        const bool is_rank = value_behind(graph_, (*equality)[1 - side], scope).first->over != nullptr;
        if (!is_rank && decides((*equality)[side], scope)) hold((*equality)[1 - side], scope);
      }
    }
  }
}

bool Decided::decides(const ast::Expr& value, Scope& scope) {
  std::vector<ColumnRef> named;
  collect_columns(graph_, value, scope, named);
  return std::ranges::all_of(named, [this](const ColumnRef& ref) { return decides(*ref.column); });
}

bool Decided::decides(const Column& column) {
  if (held_.contains(&column)) return true;
  if (const auto known = known_.find(&column); known != known_.end()) return known->second;
  const Descent descent(graph_);
  bool result = std::ranges::all_of(
      column.branches, [this](const Column* branch) { return branch == nullptr || decides(*branch); });
  if (column.value != nullptr) result = decides(*column.value, *column.owner->scope);
  if (column.input.column != nullptr) result = decides(*column.input.column);
  if (column.is_base()) {
    const auto is_held = [this](const std::vector<std::string>& key) {
      return std::ranges::all_of(key, [this](const std::string& name) { return holds_name(name); });
    };
    result = holds_name(column.name) || (column.owner->table != nullptr &&
                                         std::ranges::any_of(column.owner->table->facts->keys, is_held));
  }
  return known_[&column] = result;
}

ColumnList Decided::held_columns_of(const Relation& relation) const {
  const auto found = by_owner_.find(&relation);
  return found != by_owner_.end() ? found->second : ColumnList();
}

bool Decided::may_hold_an_element(const Scope& scope) const {
  return (scope.unplaced != nullptr && by_owner_.contains(scope.unplaced->relation)) ||
         std::ranges::any_of(scope.sources, [this](const Source* source) {
           // The fields of an element that has no alias look like columns of the table.
           return source->relation->kind == Relation::Kind::kUnnest &&
                  (source->alias.empty() || by_owner_.contains(source->relation));
         });
}

}  // namespace prunelint
