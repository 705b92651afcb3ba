#include "analysis/remedies/key_moves.h"

#include <algorithm>
#include <array>

#include "analysis/feeds/inputs.h"
#include "analysis/feeds/unstaged.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/vocabulary.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;
using Columns = std::vector<const Column*>;

// Two reads of one table have the same columns.
bool is_same(const Column* a, const Column* b) {
  return a == b ||
         (a->owner->table != nullptr && a->owner->table == b->owner->table && same_name(a->name, b->name));
}

bool holds(const Columns& columns, const Column* wanted) {
  return std::ranges::any_of(columns, [wanted](const Column* each) { return is_same(each, wanted); });
}

bool overlap(const Columns& a, const Columns& b) {
  return std::ranges::any_of(a, [&b](const Column* each) { return holds(b, each); });
}

bool reads_the_run(const Expr* value) {
  return value != nullptr && has_part(*value, [](const Expr& part) {
           return part.calls(Builtin::kCurrent) || part.kind == Kind::kParameter ||
                  part.kind == Kind::kHole || part.templated;
         });
}

bool is_time_of_change(const Column* column) { return names_a_change(column->name); }

struct Keys {
  Columns stored;
  Columns passed;  // The source's side of the match is computed from these.
};

Keys keys_of(const BoundRequest& request) {
  Graph& graph = request.context.graph;
  Scope& scope = *request.statement.scope;
  const auto is_stored = [&request](const Column* column) {
    return column->owner == request.target.relation;
  };
  Keys keys;
  for (const Expr* conjunct : conjuncts(scope.where)) {
    const Expr* equality = equality_in(*conjunct);
    const Columns columns = equality != nullptr ? columns_behind(graph, *equality, scope) : Columns();
    if (std::ranges::all_of(columns, is_stored) || std::ranges::none_of(columns, is_stored)) continue;
    for (const Column* column : columns) (is_stored(column) ? keys.stored : keys.passed).push_back(column);
  }
  return keys;
}

// Finds where the source picks one row for each key by the time behind the partition column.
class PickSearch {
 public:
  PickSearch(Graph& graph, const Columns& time, const Keys& keys)
      : graph_(graph), time_(time), is_change_time_(std::ranges::any_of(time, is_time_of_change)) {
    std::ranges::copy_if(keys.passed, std::back_inserter(keys_), &Column::is_base);
  }

  bool finds_in(Relation& select) const {
    const auto picks_in = [&](const Expr* value, Scope* scope) {
      return value != nullptr && (value->traits.window || value->traits.aggregate) &&
             has_part(*value, [&](const Expr& call) { return picks(call, select, *scope); });
    };
    return picks_in(select.select->qualify, select.output_scope) ||
           std::ranges::any_of(select.select->items, [&](const ast::SelectItem& item) {
             return picks_in(item.value, select.scope);
           });
  }

 private:
  Columns bases_of(ast::List<const Expr*> values, Scope& scope) const {
    Columns bases;
    for (const Expr* value : values)
      std::ranges::copy(base_columns(graph_, *value, scope), std::back_inserter(bases));
    return bases;
  }

  bool picks(const Expr& call, const Relation& select, Scope& scope) const {
    if (call.kind != Kind::kCall || (call.over == nullptr && !is_aggregate(call.function.builtin)))
      return false;
    std::vector<const Expr*> group = group_keys(*select.select);
    ast::List<const Expr*> order = call.children.subspan(call.arity);
    if (call.over != nullptr) group.assign(call.over->partition_by.begin(), call.over->partition_by.end());
    if (call.function.builtin == Builtin::kMax) order = call.children.first(call.arity);
    if (same_name(call.text, "MAX_BY") || same_name(call.text, "MIN_BY"))
      order = call.children.last(std::min(call.arity, 1U));
    const Columns grouped = bases_of(group, scope);
    if (grouped.empty() || overlap(grouped, time_)) return false;
    // Whichever version of a row wins, it brings its own time of change.
    if (is_change_time_ && call.over != nullptr && call.arity == 0) return true;
    // A key that a macro computes has no known columns.
    return overlap(bases_of(order, scope), time_) &&
           std::ranges::all_of(keys_, [&grouped](const Column* key) { return holds(grouped, key); });
  }

  Graph& graph_;
  const Columns& time_;
  bool is_change_time_;
  Columns keys_;
};

std::optional<KeyMove> find_in_updates(const BoundRequest& request, std::string_view column,
                                       const Columns& time) {
  // A framework updates every column, whether or not it can change.
  if (request.placement.is_generated || same_name(request.target.alias, "DBT_INTERNAL_DEST"))
    return std::nullopt;
  std::vector<ast::Assignment> updates;
  if (request.change != nullptr)
    updates.assign(request.change->assignments.begin(), request.change->assignments.end());
  const ast::Merge* merge = request.statement.merge;
  for (const ast::MergeClause& clause : merge != nullptr ? merge->clauses : ast::List<ast::MergeClause>()) {
    if (clause.when == ast::MergeClause::When::kMatched)
      updates.insert(updates.end(), clause.assignments.begin(), clause.assignments.end());
  }
  std::optional<KeyMove> move;
  for (const ast::Assignment& update : updates) {
    if (same_name(update.column, column)) return KeyMove::kUpdated;
    if (update.value != nullptr &&
        overlap(base_columns(request.context.graph, *update.value, *request.statement.scope), time))
      move = KeyMove::kFirstSeen;
  }
  return move;
}

// Asks the question again of the queries that have filled the staging tables.
template <typename Ask>
auto ask_unstaged(const BoundRequest& request, std::string_view column, Ask ask) {
  UnstagedMerge merge(request.context.graph.script, *request.statement.merge);
  return ask(
      BoundRequest{merge.context, merge.binder.statement(), merge.target, &merge.feed, request.placement},
      ColumnRef{&merge.target, find_column(merge.context.graph, *merge.target.relation, column)});
}

std::optional<KeyMove> key_move_in(const BoundRequest& request, const ColumnRef& column,
                                   const Window& claimed) {
  const Match match = match_on(request.context, request.statement, column);
  if (match.equal_to != nullptr) return std::nullopt;
  if (match.is_ordered) return KeyMove::kMatchedAcrossDates;
  Graph& graph = request.context.graph;
  const std::string_view name = column.column->name;
  const Columns time = request.feed != nullptr ? request.feed->bases_for(name) : Columns();
  const std::vector<const Expr*> values =
      request.feed != nullptr ? request.feed->expressions_for(name) : std::vector<const Expr*>();
  const Keys keys = keys_of(request);
  const bool key_holds_the_run = std::ranges::any_of(keys.passed, reads_the_run, &Column::value);
  if (overlap(time, keys.passed) || (time.empty() && key_holds_the_run)) return std::nullopt;
  if (const std::optional<KeyMove> move = find_in_updates(request, name, time)) return move;
  const auto is_null = [](const Expr* value) {
    return (value->kind == Kind::kCast ? (*value)[0] : *value).kind == Kind::kNull;
  };
  if (!time.empty() && std::ranges::any_of(values, is_null)) return KeyMove::kUndated;
  if (claimed.stamped && claimed.bounded() && (!claimed.filtered || !claimed.admits_null))
    return time.empty() ? KeyMove::kLoadTime : KeyMove::kPickedByIt;
  const PickSearch search(graph, time, keys);
  const bool picks = std::ranges::any_of(
      graph.selects, [&search](Relation* select) { return is_live(*select) && search.finds_in(*select); });
  return picks ? std::optional(KeyMove::kPickedByIt) : std::nullopt;
}

// A load that keeps the last version of each row, and finds new versions by this time, takes it for their
// arrival.
bool dates_versions(const BoundRequest& request, const Columns& time) {
  Graph& graph = request.context.graph;
  const auto selects_batch = [&](const TimeFilter& filter) {
    return filter.window.has_lower_bound() && overlap(base_columns(graph, *filter.column.column), time);
  };
  const auto keeps_last_version = [&](const Relation* select) {
    return std::ranges::any_of(window_calls(*select->select), [&](const Expr* call) {
      const auto bases = [&](const Expr* value) { return base_columns(graph, *value, *select->scope); };
      return call->arity == 0 && !call->over->partition_by.empty() &&
             std::ranges::none_of(call->over->partition_by,
                                  [&](const Expr* key) { return overlap(bases(key), time); });
    });
  };
  return std::ranges::any_of(graph.selects, keeps_last_version) &&
         std::ranges::any_of(inputs_of(request.context, request.target.relation).filters, selects_batch);
}

bool looks_changeable(const BoundRequest& request, const ColumnRef& column) {
  const std::string_view name = column.column->name;
  if (request.feed == nullptr) return names_a_change(name);
  const Columns time = request.feed->bases_for(name);
  const Keys keys = keys_of(request);
  if (overlap(time, keys.passed) ||
      (time.empty() && std::ranges::any_of(keys.passed, reads_the_run, &Column::value)))
    return false;
  const auto depends_on_batch = [](const Expr* value) {
    return has_part(*value, [](const Expr& part) {
      return part.calls(Builtin::kCurrent) || part.kind == Kind::kParameter || part.over != nullptr ||
             part.calls(Builtin::kMin) || part.calls(Builtin::kMax);
    });
  };
  const std::vector<const Expr*> values = request.feed->expressions_for(name);
  return names_a_change(name) || std::ranges::any_of(time, is_time_of_change) ||
         std::ranges::any_of(values, depends_on_batch) || dates_versions(request, time) ||
         (time.empty() && !values.empty() && !values.back()->traits.hole);
}

}  // namespace

const Expr* equality_in(const Expr& conjunct) {
  const Expr& test = conjunct.kind == Kind::kOr ? conjunct[conjunct[0].kind == Kind::kAnd ? 1 : 0] : conjunct;
  const bool is_equal = test.compare == ast::Compare::kEq || test.compare == ast::Compare::kNotDistinct;
  return test.kind == Kind::kCompare && is_equal ? &test : nullptr;
}

Match match_on(Context& context, const Relation& statement, const ColumnRef& column) {
  return match_in(context, *statement.scope, column);
}

Match match_in(Context& context, Scope& scope, const ColumnRef& column) {
  Graph& graph = context.graph;
  const Subject subject = subject_for(graph, column);
  const auto is_of_source = [&](const Expr* side) {
    std::vector<ColumnRef> named;
    collect_columns(graph, *side, scope, named);
    return !named.empty() && std::ranges::count(named, column.source, &ColumnRef::source) == 0;
  };
  Match match;
  for (const Expr* conjunct : conjuncts(scope.where)) {
    if (!trace(graph, *conjunct, scope, subject)) continue;
    const Expr* equality = equality_in(*conjunct);
    const ast::List<const Expr*> sides = (equality != nullptr ? equality : conjunct)->children;
    const auto other = std::ranges::find_if(sides, is_of_source);
    if (other != sides.end() && equality != nullptr && !match.is_strict) {
      match = {*other, sides[other == sides.begin() ? 1 : 0],
               equality == conjunct && equality->compare == ast::Compare::kEq, match.is_ordered};
    }
    if (other != sides.end() && equality == nullptr) match.is_ordered = true;
  }
  return match;
}

std::optional<KeyMove> find_key_move(const BoundRequest& request, const ColumnRef& column,
                                     const Window& claimed) {
  if (request.statement.merge == nullptr || !reads_staged_query(request.context.graph))
    return key_move_in(request, column, claimed);
  return ask_unstaged(request, column.column->name,
                      [&claimed](const BoundRequest& whole, const ColumnRef& same) {
                        return key_move_in(whole, same, claimed);
                      });
}

bool may_move(const BoundRequest& request, const ColumnRef& column) {
  if (request.statement.merge == nullptr || !reads_staged_query(request.context.graph))
    return looks_changeable(request, column);
  return ask_unstaged(request, column.column->name, looks_changeable);
}

Remedy cluster_on_key(const BoundRequest& request, KeyMove move) {
  const Table& table = *request.target.relation->table->facts;
  remedy::ClusterOnKey cluster{move};
  for (const Column* key : keys_of(request).stored) {
    if (std::ranges::count(cluster.keys, key->name) == 0) cluster.keys.emplace_back(key->name);
    cluster.is_done =
        cluster.is_done || (table.clustered() && same_name(key->name, table.cluster_by->front()));
  }
  return {std::move(cluster), column_sql(request.target, table.partitions()->column)};
}

}  // namespace prunelint
