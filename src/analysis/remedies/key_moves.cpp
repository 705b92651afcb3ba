#include "analysis/remedies/key_moves.h"

#include <algorithm>
#include <array>

#include "analysis/feeds/inputs.h"
#include "analysis/feeds/unstaged.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/vocabulary.h"
#include "catalog/refusals.h"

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

bool is_spelled_alike(const Expr& a, const Expr& b) {
  return a.kind == b.kind && same_name(a.text, b.text) && std::ranges::equal(a.path, b.path, same_name) &&
         std::ranges::equal(a.children, b.children,
                            [](const Expr* x, const Expr* y) { return is_spelled_alike(*x, *y); });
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
    if (call.over != nullptr) {
      const ast::List<const Expr*> keys = partition_keys(*call.over, *select.select);
      group.assign(keys.begin(), keys.end());
      order = order_keys(call, *select.select);
    }
    if (call.function.builtin == Builtin::kMax) order = call.children.first(call.arity);
    if (same_name(call.text, "MAX_BY") || same_name(call.text, "MIN_BY"))
      order = call.children.last(std::min(call.arity, 1U));
    const Columns grouped = bases_of(group, scope);
    if (grouped.empty() || overlap(grouped, time_)) return false;
    // Whichever version of a row wins, it brings its own time of change.
    if (is_change_time_ && call.over != nullptr && call.arity == 0) return true;
    // A key that a macro computes has no known columns. After `JOIN ... USING (id)`, either table's `id` is
    // the key.
    return overlap(bases_of(order, scope), time_) &&
           std::ranges::all_of(keys_, [&grouped](const Column* key) {
             return std::ranges::any_of(
                 grouped, [key](const Column* each) { return same_name(each->name, key->name); });
           });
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
  std::vector<const Expr*> conditions = conjuncts(request.statement.scope->where);
  for (const ast::MergeClause& clause : merge != nullptr ? merge->clauses : ast::List<ast::MergeClause>()) {
    if (clause.when != ast::MergeClause::When::kMatched) continue;
    updates.insert(updates.end(), clause.assignments.begin(), clause.assignments.end());
    std::ranges::copy(conjuncts(clause.condition), std::back_inserter(conditions));
  }
  Graph& graph = request.context.graph;
  Scope& scope = *request.statement.scope;
  // `SET valid_to = ... WHERE valid_to IS NULL` ends a stored version, which began before the source's row.
  const auto closes_a_version = [&](const ast::Assignment& update) {
    return std::ranges::any_of(conditions, [&](const Expr* test) {
      std::vector<ColumnRef> named;
      collect_columns(graph, *test, scope, named);
      return named.size() == 1 && named[0].source == &request.target &&
             same_name(named[0].column->name, update.column);
    });
  };
  std::optional<KeyMove> move;
  for (const ast::Assignment& update : updates) {
    if (same_name(update.column, column)) return KeyMove::kUpdated;
    // A placeholder in SET may set any column.
    if (update.column.empty() && (update.value == nullptr || update.value->traits.hole))
      move = KeyMove::kMayChange;
    if (update.value != nullptr && overlap(base_columns(graph, *update.value, scope), time))
      move = KeyMove::kFirstSeen;
    // `SET fare = s.fare WHERE t.fare IS NULL` only fills a gap.
    const bool takes_source_value = update.value != nullptr && same_name(update.value->text, update.column);
    if (!takes_source_value && closes_a_version(update)) return KeyMove::kClosesVersions;
  }
  return move;
}

// Asks the question again of the queries that have filled the staging tables and the rebuilt models.
template <typename Ask>
auto ask_unstaged(const BoundRequest& request, const ColumnRef& column, Ask ask) {
  const Graph& graph = request.context.graph;
  const auto is_model = [](const Relation* scan) { return scan->table->facts->built_by != nullptr; };
  if (request.statement.merge == nullptr ||
      (!reads_staged_query(graph) && std::ranges::none_of(graph.scans, is_model)))
    return ask(request, column);
  UnstagedMerge merge(graph.script, *request.statement.merge, Binder::Staged::kFollowModels);
  return ask(
      BoundRequest{merge.context, merge.binder.statement(), merge.target, &merge.feed, request.placement},
      ColumnRef{&merge.target,
                find_column(merge.context.graph, *merge.target.relation, column.column->name)});
}

// What the source's value for the column is computed from. With no INSERT, that is the source's namesake.
Columns time_behind(const BoundRequest& request, std::string_view column) {
  if (request.feed != nullptr && request.feed->inserts()) return request.feed->bases_for(column);
  Scope& scope = *request.statement.scope;
  const ColumnRef namesake = find_in_sources(request.context.graph, scope, column, 1, scope.sources.size());
  return namesake.column != nullptr ? base_columns(request.context.graph, *namesake.column) : Columns();
}

std::optional<KeyMove> key_move_in(const BoundRequest& request, const ColumnRef& column,
                                   const Window& claimed) {
  const Match match = match_on(request.context, request.statement, column);
  if (match.equal_to != nullptr) return std::nullopt;
  if (match.is_ordered) return KeyMove::kMatchedAcrossDates;
  Graph& graph = request.context.graph;
  const std::string_view name = column.column->name;
  const Columns time = time_behind(request, name);
  const std::vector<const Expr*> values =
      request.feed != nullptr ? request.feed->expressions_for(name) : std::vector<const Expr*>();
  const Keys keys = keys_of(request);
  const bool key_holds_the_run = std::ranges::any_of(keys.passed, reads_the_run, &Column::value);
  if (overlap(time, keys.passed) || (time.empty() && key_holds_the_run)) return std::nullopt;
  if (request.change == nullptr &&
      request.placement.outline->updates(request.target.relation->table->key, name))
    return KeyMove::kUpdated;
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
      const ast::List<const Expr*> keys = partition_keys(*call->over, *select->select);
      return call->arity == 0 && !keys.empty() &&
             std::ranges::none_of(keys, [&](const Expr* key) { return overlap(bases(key), time); });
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
  const bool is_equal =
      conjunct.compare == ast::Compare::kEq || conjunct.compare == ast::Compare::kNotDistinct;
  if (conjunct.kind != Kind::kOr) return conjunct.kind == Kind::kCompare && is_equal ? &conjunct : nullptr;
  // `a = b OR (a IS NULL AND b IS NULL)`. Any other branch matches rows whose values differ.
  if (conjunct.children.size() != 2) return nullptr;
  const size_t side = conjunct[0].kind == Kind::kAnd ? 1 : 0;
  const Expr* equality = conjunct[side].kind == Kind::kCompare ? equality_in(conjunct[side]) : nullptr;
  const std::vector<const Expr*> nulls = conjuncts(&conjunct[1 - side]);
  const auto is_found_null = [&nulls](const Expr* value) {
    return std::ranges::any_of(nulls, [value](const Expr* test) {
      return test->kind == Kind::kIsNull && !test->negated && is_spelled_alike((*test)[0], *value);
    });
  };
  return equality != nullptr && std::ranges::all_of(equality->children, is_found_null) ? equality : nullptr;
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
    // `t.day <= s.day`, or `t.day = s.day OR t.day = s.day - 1`.
    if (equality == nullptr && has_part(*conjunct, [&](const Expr& part) { return is_of_source(&part); }))
      match.is_ordered = true;
  }
  return match;
}

std::optional<KeyMove> find_key_move(const BoundRequest& request, const ColumnRef& column,
                                     const Window& claimed) {
  return ask_unstaged(request, column, [&claimed](const BoundRequest& whole, const ColumnRef& same) {
    return key_move_in(whole, same, claimed);
  });
}

bool may_move(const BoundRequest& request, const ColumnRef& column) {
  return ask_unstaged(request, column, looks_changeable);
}

// The edit needs a key of plain columns, none of a type that BigQuery cannot cluster on.
Remedy cluster_on_key(const BoundRequest& request, KeyMove move) {
  const Table& table = *request.target.relation->table->facts;
  remedy::ClusterOnKey cluster{move};
  for (const Column* key : keys_of(request).stored) {
    if (std::ranges::count(cluster.keys, key->name) == 0) cluster.keys.emplace_back(key->name);
    cluster.is_done =
        cluster.is_done || (table.clustered() && same_name(key->name, table.cluster_by->front()));
  }
  Remedy remedy{cluster, column_sql(request.target, table.partitions()->column)};
  const auto has_unfit_key = [](const BoundRequest& whole, const ColumnRef& /*partition*/) {
    Graph& graph = whole.context.graph;
    Scope& scope = *whole.statement.scope;
    return std::ranges::any_of(conjuncts(scope.where), [&](const Expr* conjunct) {
      const Expr* equality = equality_in(*conjunct);
      return equality != nullptr && std::ranges::any_of(equality->children, [&](const Expr* side) {
               return !may_be_clustered(type_of(graph, *side, scope));
             });
    });
  };
  const ColumnRef partition{&request.target, find_column(request.context.graph, *request.target.relation,
                                                         table.partitions()->column)};
  if (ask_unstaged(request, partition, has_unfit_key)) remedy.hindrance = Hindrance::kKeyCannotBeClustered;
  return remedy;
}

}  // namespace prunelint
