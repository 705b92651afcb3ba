#include "analysis/names/binder.h"

#include <algorithm>
#include <utility>

#include "analysis/names/resolve.h"
#include "catalog/table_name.h"
#include "catalog/view.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::FromItem;
using RelationKind = Relation::Kind;

constexpr size_t kFewSources = 8;
// Each one has to be rendered, and what lies further upstream rarely decides.
constexpr size_t kMostModelsFollowed = 8;

void depend(Relation& reader, const Relation& input) {
  reader.depth = std::max(reader.depth, input.depth + 1);
  reader.reads_tables = reader.reads_tables || input.reads_tables;
  if (reader.depth > limits::kQueryChain) refuse_chain();
}

void connect(Relation& reader, Relation& input, const Source* source) {
  input.uses.push_back({&reader, source});
  depend(reader, input);
}

std::string_view alias_of(const FromItem& item) {
  return item.alias.empty() && item.kind == FromItem::Kind::kTable ? last_part(item.table.text) : item.alias;
}

// `FROM orders o, o.items` reads an array, not a table.
bool is_array_path(const ast::TableName& name, const Scope* scope) {
  for (; scope != nullptr && !name.head.empty(); scope = scope->outer) {
    const Source* source = find_source(*scope, name.head);
    // `FROM sales.sales, sales.returns` names a dataset twice.
    if (source != nullptr)
      return !source->relation->table_name.starts_with(name.text.substr(0, name.head.size() + 1));
  }
  return false;
}

}  // namespace

Binder::Binder(Graph& graph, Staged staged)
    : graph_(graph), staged_(staged), statement_(graph.add_relation(RelationKind::kStatement)) {
  statement_.scope = &graph.add_scope(statement_, nullptr);
}

Relation& Binder::bind_result(const ast::Query& query) {
  Relation& result = bind_query(query, nullptr);
  result.is_result = result.is_statement_input = true;
  result.host = &statement_;
  graph_.results.push_back(&result);
  return result;
}

Source& Binder::bind_target(const FromItem& target) {
  Relation& scan = bind_scan(target.table, graph_.script.table(target.table.text));
  Source& source = add_source(*statement_.scope, scan, alias_of(target));
  statement_.scope->preferred = &source;
  return source;
}

Source& Binder::bind_change(const ast::Change& change) {
  Source& target = bind_target(change.target);
  bind_from(change.from, *statement_.scope);
  statement_.scope->where = change.where;
  bind_value(change.where);
  for (const ast::Assignment& assignment : change.assignments) bind_value(assignment.value);
  return target;
}

Source& Binder::bind_merge(const ast::Merge& merge) {
  Source& target = bind_target(merge.target);
  Scope& on = *statement_.scope;
  Source& source = add_source(on, bind_item(merge.source, on), alias_of(merge.source));
  const auto seeing = [this](std::vector<Source*> sources) {
    Scope& scope = graph_.add_scope(statement_, nullptr);
    scope.preferred = sources.front();
    scope.sources = std::move(sources);
    return &scope;
  };
  statement_.merge = &merge;
  statement_.matched_scope = seeing({&target, &source});
  statement_.target_scope = seeing({&target});
  statement_.source_scope = seeing({&source});
  on.where = merge.on;
  bind_value(merge.on);
  for (const ast::MergeClause& clause : merge.clauses) {
    Scope& scope = clause_scope(statement_, clause);
    bind_subqueries(clause.condition, scope);
    for (const ast::Assignment& assignment : clause.assignments) bind_subqueries(assignment.value, scope);
  }
  return target;
}

Relation& Binder::bind_query(const ast::Query& query, Scope* outer) {
  if (++nesting_ > limits::kQueryChain) refuse_chain();
  for (const ast::Cte& cte : query.with) {
    std::vector<Relation*>& visible = ctes_[cte.name];
    Relation* recursion = query.recursive ? &graph_.add_relation(RelationKind::kOpaque) : nullptr;
    if (recursion != nullptr) visible.push_back(recursion);
    Relation* body = &bind_query(*cte.query, outer);
    if (recursion != nullptr) {
      visible.pop_back();
      if (!recursion->uses.empty()) body = &behind_opaque(*body);
    }
    body->is_cte = true;
    visible.push_back(body);
  }
  Relation& result = bind_body(query, outer);
  for (const ast::Cte& cte : query.with) ctes_[cte.name].pop_back();
  --nesting_;
  return result;
}

Relation& Binder::bind_body(const ast::Query& query, Scope* outer) {
  if (query.operands.size() == 1 && query.limit == nullptr) return bind_query(*query.operands[0], outer);
  Relation& result =
      query.select != nullptr ? bind_select(*query.select, outer) : graph_.add_relation(RelationKind::kSet);
  result.query = &query;
  result.limited = query.limit != nullptr;
  for (const ast::Query* operand : query.operands) {
    result.operands.push_back(&bind_query(*operand, outer));
    connect(result, *result.operands.back(), nullptr);
  }
  if (result.scope != nullptr) {
    for (const Expr* key : query.order_by) bind_subqueries(key, *result.scope);
  }
  return result;
}

Relation& Binder::bind_select(const ast::Select& select, Scope* outer) {
  Relation& relation = graph_.add_relation(RelationKind::kSelect);
  graph_.selects.push_back(&relation);
  Scope& scope = graph_.add_scope(relation, outer);
  relation.select = &select;
  relation.scope = &scope;
  scope.where = select.where;
  bind_from(select.from, scope);
  for (const ast::SelectItem& item : select.items) {
    bind_subqueries(item.value, scope);
    for (const ast::Replacement& replacement : item.replace) bind_subqueries(replacement.value, scope);
  }
  for (const Expr* key : select.group_by) bind_subqueries(key, scope);
  for (const Expr* condition : {select.where, select.having, select.qualify})
    bind_subqueries(condition, scope);
  if (select.having != nullptr || select.qualify != nullptr) {
    relation.output_scope = &graph_.add_scope(relation, &scope);
    relation.output_scope->shows_outputs = true;
  }
  return relation;
}

void Binder::bind_from(ast::List<FromItem> items, Scope& scope) {
  const Descent descent(graph_);
  const size_t begin = scope.sources.size();
  for (const FromItem& item : items) {
    const size_t middle = scope.sources.size();
    if (item.kind == FromItem::Kind::kGroup) {
      bind_from(item.group, scope);
    } else {
      Source& source = add_source(scope, bind_item(item, scope), alias_of(item));
      source.keeps_aliases = item.keeps_aliases;
      if (view_ == nullptr && !source.relation->is_cte && source.relation->kind != RelationKind::kScan)
        source.view_span = item.table.source;
    }
    if (!item.offset_alias.empty())
      add_source(scope, graph_.add_relation(RelationKind::kUnnest), item.offset_alias);
    add_join(item, scope, begin, middle);
  }
}

void Binder::add_join(const FromItem& item, Scope& scope, size_t begin, size_t middle) {
  JoinCondition join{item.on, item.join, begin, middle, scope.sources.size()};
  if (item.join != ast::Join::kInner) {
    const size_t first = item.join == ast::Join::kLeft ? middle : begin;
    const size_t last = item.join == ast::Join::kRight ? middle : join.end;
    graph_.spend(last - first);
    for (size_t i = first; i < last; ++i) scope.sources[i]->null_extended = true;
  }
  bind_subqueries(item.on, scope);
  if (item.on != nullptr) scope.joins.push_back(join);
  for (const std::string_view column : item.using_columns) {
    join.on = using_equality(column, scope, join);
    scope.joins.push_back(join);
  }
}

// Builds the equality that USING stands for. Each name is resolved later, on its own side of the join.
const Expr* Binder::using_equality(std::string_view column, Scope& scope, const JoinCondition& join) {
  Arena& arena = graph_.synthetic;
  const std::span<const Expr*> sides = arena.array<const Expr*>(2);
  for (size_t side = 0; side < 2; ++side) {
    auto* name = arena.make<Expr>();
    name->kind = ast::Kind::kName;
    name->source = name->text = column;
    name->traits.name = true;
    sides[side] = name;
    graph_.using_sides[name] = {&scope, side == 0 ? join.begin : join.middle,
                                side == 0 ? join.middle : join.end};
  }
  auto* equality = arena.make<Expr>();
  equality->kind = ast::Kind::kCompare;
  equality->source = column;
  equality->traits.name = true;
  equality->children = sides;
  return equality;
}

Relation& Binder::bind_item(const FromItem& item, Scope& scope) {
  Relation* relation = nullptr;
  if (item.query != nullptr) {
    relation = &bind_query(*item.query, scope.outer);
  } else if (item.kind == FromItem::Kind::kTable && !is_array_path(item.table, &scope)) {
    relation = &bind_table(item.table);
  } else if (item.kind == FromItem::Kind::kFunction || item.kind == FromItem::Kind::kGroup) {
    relation = &graph_.add_relation(RelationKind::kOpaque);
    relation->reads_tables = true;
    for (const Expr* argument : item.arguments) bind_subqueries(argument, scope, relation);
  } else {
    relation = &graph_.add_relation(RelationKind::kUnnest);
    relation->scope = &scope;
    relation->array = item.arguments.empty() ? nullptr : item.arguments[0];
    for (const Expr* argument : item.arguments) bind_subqueries(argument, scope);
  }
  return item.reshaped ? behind_opaque(*relation) : *relation;
}

Relation& Binder::bind_table(const ast::TableName& name) {
  if (const auto cte = ctes_.find(name.text); cte != ctes_.end() && !cte->second.empty())
    return *cte->second.back();
  const KnownTable& table = graph_.script.table(name.text);
  Relation* view = table.facts->view ? bind_view(name, *table.facts->view, table.facts.get()) : nullptr;
  if (const StagedRows* rows = staged_ != Staged::kScan ? graph_.script.rows_of(table) : nullptr;
      rows != nullptr && rows->query)
    view = bind_view(name, *rows->query, rows->has_column_list ? table.facts.get() : nullptr);
  const auto& model = table.facts->built_by ? table.facts->built_by : table.facts->loaded_by;
  const bool follows_model =
      staged_ == Staged::kFollowAllModels
          ? model && !graph_.scans.empty() && &table != graph_.scans[0]->table
          : staged_ == Staged::kFollowModels && table.facts->built_by && table.facts->keys.empty();
  if (view == nullptr && follows_model && models_followed_ < kMostModelsFollowed) {
    ++models_followed_;
    if (const std::shared_ptr<const View> query = model()) view = bind_view(name, *query, nullptr);
  }
  return view != nullptr ? *view : bind_scan(name, table);
}

Relation& Binder::bind_scan(const ast::TableName& name, const KnownTable& table) {
  Relation& scan = graph_.add_relation(RelationKind::kScan);
  scan.table = &table;
  scan.table_name = name.text;
  scan.name_span = view_ != nullptr ? view_->source : name.source;
  if (view_ != nullptr) scan.view_name = view_->text;
  scan.reads_tables = true;
  graph_.scans.push_back(&scan);
  return scan;
}

// Returns null for a view that does not parse, or that is already being bound because it reads itself.
Relation* Binder::bind_view(const ast::TableName& name, const View& view, const Table* names) {
  if (view_levels_left_ == 0) return nullptr;
  const auto [entry, is_new] = views_.try_emplace(&view, nullptr);
  Relation*& bound = entry->second;
  const ast::Query* query = is_new ? view.query() : nullptr;
  if (query == nullptr) return bound;

  auto outer_ctes = std::exchange(ctes_, {});
  const ast::TableName* outer_view = std::exchange(view_, view_ != nullptr ? view_ : &name);
  --view_levels_left_;
  bound = &bind_query(*query, nullptr);
  ++view_levels_left_;
  view_ = outer_view;
  ctes_ = std::move(outer_ctes);
  if (names == nullptr || !names->all_columns_known) return bound;

  Relation& renamed = graph_.add_relation(RelationKind::kSet);
  renamed.operands = {bound};
  for (const TableColumn& column : names->columns) renamed.new_names.emplace_back(column.name);
  connect(renamed, *bound, nullptr);
  return bound = &renamed;
}

// A subquery is a result in its own right, unless a `reader` takes its rows.
void Binder::bind_subqueries(const Expr* expr, Scope& scope, Relation* reader) {
  if (expr == nullptr || !expr->traits.query) return;
  const Descent descent(graph_);
  for (const Expr* child : expr->children) bind_subqueries(child, scope, reader);
  if (expr->query == nullptr || graph_.subqueries.contains(expr->query)) return;
  const size_t first_select = graph_.selects.size();
  Relation& subquery = bind_query(*expr->query, &scope);
  graph_.subqueries[expr->query] = {&subquery, &scope, first_select, graph_.selects.size()};
  if (reader != nullptr) {
    connect(*reader, subquery, nullptr);
    return;
  }
  subquery.is_result = true;
  subquery.host = scope.owner;
  depend(*scope.owner, subquery);
}

Source& Binder::add_source(Scope& scope, Relation& relation, std::string_view alias) {
  Source& source = graph_.add_source(relation);
  source.alias = alias;
  source.index = scope.sources.size();
  scope.sources.push_back(&source);
  if (scope.sources.size() > kFewSources) {
    const size_t first_unlisted = scope.aliases.empty() ? 0 : source.index;
    for (size_t i = first_unlisted; i <= source.index; ++i)
      scope.aliases.emplace(scope.sources[i]->alias, scope.sources[i]);
  }
  connect(*scope.owner, relation, &source);
  return source;
}

Relation& Binder::behind_opaque(Relation& input) {
  Relation& opaque = graph_.add_relation(RelationKind::kOpaque);
  connect(opaque, input, nullptr);
  return opaque;
}

Scope& clause_scope(const Relation& merge, const ast::MergeClause& clause) {
  if (clause.when == ast::MergeClause::When::kMatched) return *merge.matched_scope;
  return clause.when == ast::MergeClause::When::kNotMatched ? *merge.source_scope : *merge.target_scope;
}

}  // namespace prunelint
