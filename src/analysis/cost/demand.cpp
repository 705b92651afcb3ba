#include <algorithm>
#include <unordered_set>

#include "analysis/cost/measure.h"
#include "analysis/names/binder.h"
#include "analysis/names/columns.h"
#include "analysis/names/resolve.h"

namespace prunelint {
namespace {

class Demand {
 public:
  explicit Demand(Graph& graph) : graph_(graph) {}

  std::unordered_map<const Relation*, UsedColumns> of(const Relation& statement,
                                                      ast::List<const ast::Expr*> values) {
    use_conditions(*statement.scope);
    for (const ast::Expr* value : values) use(value, *statement.scope);
    if (statement.merge != nullptr) use_clauses(statement);
    for (Relation* result : graph_.results) use_all(*result);
    for (Relation* select : graph_.selects) {
      if (is_live(*select)) use_clauses_of(*select);
    }
    while (!pending_.empty()) {
      Column& column = *pending_.back();
      pending_.pop_back();
      follow(column);
    }
    for (Relation* scan : graph_.scans) {
      UsedColumns& used = used_[scan];
      used.maybe_more = used.maybe_more || lost_track_;
      used.maybe_parts = uses_fields_;
    }
    return std::move(used_);
  }

 private:
  void use_conditions(Scope& scope) {
    use(scope.where, scope);
    for (const JoinCondition& join : scope.joins) use(join.on, scope);
    for (const Source* source : scope.sources) {
      const Relation& input = *source->relation;
      if (input.kind == Relation::Kind::kUnnest) use(input.array, scope);
      const bool is_array_path = input.kind == Relation::Kind::kUnnest && input.array == nullptr;
      lost_track_ = lost_track_ || is_array_path || input.kind == Relation::Kind::kOpaque;
    }
  }

  void use_clauses(const Relation& merge) {
    for (const ast::MergeClause& clause : merge.merge->clauses) {
      Scope& scope = clause_scope(merge, clause);
      use(clause.condition, scope);
      for (const ast::Assignment& assignment : clause.assignments) use(assignment.value, scope);
      if (clause.action == ast::MergeClause::Action::kInsert && clause.assignments.empty())
        use_all(*merge.source_scope->sources[0]->relation);
    }
  }

  void use_clauses_of(Relation& relation) {
    const ast::Select& select = *relation.select;
    use_conditions(*relation.scope);
    if (select.distinct || select.group_by_all) use_all(relation);
    for (const ast::List<const ast::Expr*> keys : {select.group_by, relation.query->order_by}) {
      for (const ast::Expr* key : keys) use_key(*key, relation);
    }
    for (const ast::WindowSpec& window : select.windows) {
      for (const ast::Expr* key : window.partition_by) use(key, *relation.scope);
    }
    for (const ast::Expr* condition : {select.having, select.qualify}) {
      if (condition != nullptr) use(condition, *relation.output_scope);
    }
  }

  // A key may be an output column, by its name or its position.
  void use_key(const ast::Expr& key, Relation& select) {
    const std::vector<Column*>& items = item_columns(graph_, select);
    const auto named = std::ranges::find_if(items, [&](const Column* item) {
      return key.kind == ast::Kind::kName && key.path.size() == 1 && same_name(item->name, key.text);
    });
    if (named != items.end()) {
      use(*named);
    } else if (key.kind == ast::Kind::kInteger) {
      for (Column* item : items) use(item->value->traits.aggregate ? nullptr : item);
    } else {
      use(&key, *select.scope);
    }
  }

  void use(const ast::Expr* expr, Scope& scope) {
    if (expr == nullptr) return;
    const Descent descent(graph_);
    graph_.spend();
    const Binding& binding = resolve(graph_, *expr, scope);
    use(binding.ref.column);
    if (binding.ref.column == nullptr && binding.ref.source != nullptr)
      use_all(*binding.ref.source->relation);
    uses_fields_ = uses_fields_ || (binding.is_part && binding.ref.column != nullptr);
    lost_track_ = lost_track_ || (expr->traits.hole && !expr->path.empty());
    for (const ast::Expr* child : expr->children) use(child, scope);
    if (expr->over != nullptr) {
      for (const ast::Expr* key : expr->over->partition_by) use(key, scope);
    }
    const auto subquery = graph_.subqueries.find(expr->query);
    if (subquery != graph_.subqueries.end() && expr->kind != ast::Kind::kExists)
      use_all(*subquery->second.relation);
  }

  void use(Column* column) {
    if (column != nullptr && seen_.insert(column).second) pending_.push_back(column);
  }

  void follow(Column& column) {
    Relation& owner = *column.owner;
    if (column.value != nullptr) use(column.value, *owner.scope);
    use(column.input.column);
    for (Column* branch : column.branches) use(branch);
    const bool has_origin =
        column.value != nullptr || column.input.column != nullptr || !column.branches.empty();
    if (owner.kind == Relation::Kind::kScan) {
      if (!is_pseudo_column(column.name)) used_[&owner].names.emplace_back(column.name);
    } else if (!has_origin && owner.kind != Relation::Kind::kUnnest) {
      lost_track_ = true;
    }
  }

  void use_all(Relation& relation) {
    if (!seen_.insert(&relation).second) return;
    if (const std::vector<Column*>* columns = ordered_columns(graph_, relation)) {
      for (Column* column : *columns) use(column);
      return;
    }
    if (relation.kind == Relation::Kind::kScan) used_[&relation].all = true;
    for (Relation* operand : relation.operands) use_all(*operand);
    if (relation.select == nullptr) return;
    for (Column* column : item_columns(graph_, relation)) use(column);
    for (const ast::SelectItem& item : relation.select->items) {
      if (item.star) use_star(item, *relation.scope);
    }
  }

  void use_star(const ast::SelectItem& star, Scope& scope) {
    if (!star.except.empty() || !star.replace.empty()) {
      lost_track_ = true;
    } else if (star.value != nullptr) {
      const Source* source = star.value->path.size() == 1 ? find_source(scope, star.value->text) : nullptr;
      if (source != nullptr) use_all(*source->relation);
      if (source == nullptr) use(star.value, scope);
    } else {
      for (const Source* source : scope.sources) use_all(*source->relation);
    }
  }

  Graph& graph_;
  std::unordered_set<const void*> seen_;
  std::vector<Column*> pending_;
  std::unordered_map<const Relation*, UsedColumns> used_;
  bool lost_track_ = false;
  bool uses_fields_ = false;
};

}  // namespace

std::unordered_map<const Relation*, UsedColumns> used_columns(Graph& graph, const Relation& statement,
                                                              ast::List<const ast::Expr*> values) {
  return Demand(graph).of(statement, values);
}

}  // namespace prunelint
