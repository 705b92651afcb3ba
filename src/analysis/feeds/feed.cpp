#include "analysis/feeds/feed.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/names/columns.h"
#include "analysis/windows/flow.h"

namespace prunelint {
namespace {

std::vector<std::string_view> declared_names(const Table& table) {
  std::vector<std::string_view> names;
  if (!table.all_columns_known || table.loaded_by_name) return names;
  for (const TableColumn& column : table.columns) names.emplace_back(column.name);
  return names;
}

// None if a hole is among the names, since it shifts the positions of the rest.
NameMap<size_t> positions_of(const std::vector<std::string_view>& names) {
  NameMap<size_t> positions;
  for (size_t position = 0; position < names.size(); ++position) {
    if (names[position].find('{') != std::string_view::npos) return {};
    positions.emplace(names[position], position);
  }
  return positions;
}

}  // namespace

InsertedValues::InsertedValues(Context& context, const Table& target, Relation& query,
                               ast::List<std::string_view> columns)
    : context_(context) {
  Scope& scope = context.graph.add_scope(*query.host, nullptr);
  scope.sources = {&context.graph.add_source(query)};
  routes_.push_back({&scope, &scope, {columns.begin(), columns.end()}, {}});
  if (columns.empty()) routes_[0].names = declared_names(target);
  routes_[0].positions = positions_of(routes_[0].names);
}

InsertedValues::InsertedValues(Context& context, const Table& target, const Relation& merge)
    : context_(context) {
  for (const ast::MergeClause& clause : merge.merge->clauses) {
    if (clause.action != ast::MergeClause::Action::kInsert) continue;
    Scope& inserted = context.graph.add_scope(*merge.source_scope->owner, nullptr);
    inserted.sources = merge.source_scope->sources;
    inserted.where = clause.condition;
    Route& route = routes_.emplace_back(Route{merge.source_scope, &inserted, {}, clause.assignments});
    if (clause.by_position) route.names = declared_names(target);
    for (const ast::Assignment& value : clause.assignments) {
      if (!clause.by_position) route.names.push_back(value.column);
    }
    context.graph.spend(route.names.size());
    route.positions = positions_of(route.names);
  }
}

InsertedValues::Inflow InsertedValues::inflow(const Route& route, std::string_view column) const {
  Graph& graph = context_.graph;
  graph.spend();
  const auto named = route.positions.find(column);
  if (!route.names.empty() && named == route.positions.end()) return {};
  const size_t position = route.names.empty() ? 0 : named->second;
  if (!route.values.empty())
    return route.names.size() == route.values.size() ? Inflow{route.values[position].value} : Inflow();

  const Source* source = route.all_rows->sources[0];
  const std::vector<Column*>* ordered =
      route.names.empty() ? nullptr : ordered_columns(graph, *source->relation);
  // Where positions are out of sight, the names are all there is to go by.
  if (ordered == nullptr) return {nullptr, {source, find_column(graph, *source->relation, column)}};
  return ordered->size() == route.names.size() ? Inflow{nullptr, {source, (*ordered)[position]}} : Inflow();
}

ValueRange InsertedValues::window_for(std::string_view column, Rows rows) const {
  ValueRange window = ValueRange::none();
  for (const Route& route : routes_) {
    Scope& scope = rows == Rows::kInserted ? *route.inserted_rows : *route.all_rows;
    const Inflow in = inflow(route, column);
    ValueRange own;
    if (in.value != nullptr) own = window_of(context_, *in.value, scope);
    if (in.column.column != nullptr) own = window_of(context_, in.column, scope);
    window = unite(std::move(window), own);
  }
  return window;
}

std::vector<const Column*> InsertedValues::bases_for(std::string_view column, Minimums minimums) const {
  std::vector<const Column*> bases;
  for (const Route& route : routes_) {
    const Inflow in = inflow(route, column);
    std::vector<const Column*> own;
    if (in.value != nullptr) own = base_columns(context_.graph, *in.value, *route.all_rows, minimums);
    if (in.column.column != nullptr) own = base_columns(context_.graph, *in.column.column, minimums);
    bases.insert(bases.end(), own.begin(), own.end());
  }
  return bases;
}

std::vector<const ast::Expr*> InsertedValues::expressions_for(std::string_view column) const {
  std::vector<const ast::Expr*> expressions;
  for (const Route& route : routes_) {
    const Inflow in = inflow(route, column);
    std::vector<const Column*> passed;
    if (in.value != nullptr)
      passed = columns_behind(context_.graph, *expressions.emplace_back(in.value), *route.all_rows);
    if (in.column.column != nullptr) passed = columns_behind(context_.graph, *in.column.column);
    for (const Column* each : passed) {
      if (each->value != nullptr) expressions.push_back(each->value);
    }
  }
  return expressions;
}

std::pair<const ast::Expr*, Column*> InsertedValues::only_value_for(std::string_view column) const {
  const Inflow in = routes_.size() == 1 ? inflow(routes_[0], column) : Inflow();
  return {in.value, in.column.column};
}

bool InsertedValues::has_day_of_the_run() const {
  return std::ranges::any_of(columns(), [this](std::string_view column) {
    // A sum or a count is no day, and a wide model has many.
    const Column* stored = only_value_for(column).second;
    const ast::Expr* value = stored != nullptr ? origin_of(context_.graph, *stored).value : nullptr;
    if (value != nullptr && (value->calls(Builtin::kOtherAggregate) || value->calls(Builtin::kCount)))
      return false;
    return window_for(column, Rows::kInserted).is_day_of_the_run();
  });
}

std::vector<std::string_view> InsertedValues::columns() const {
  Graph& graph = context_.graph;
  std::vector<std::string_view> names;
  std::unordered_set<std::string_view, NameHash, NameEqual> seen;
  const auto add = [&](std::string_view name) {
    if (!name.empty() && seen.insert(name).second) names.push_back(name);
  };
  if (routes_.empty()) return names;
  std::ranges::for_each(routes_[0].names, add);
  if (!names.empty()) return names;
  if (const std::vector<Column*>* ordered =
          ordered_columns(graph, *routes_[0].all_rows->sources[0]->relation)) {
    for (const Column* column : *ordered) add(column->name);
    return names;
  }
  // Under a star, only a name that something mentions can have a window.
  for (Relation* select : graph.selects) {
    for (const Column* column : item_columns(graph, *select)) add(column->name);
    for (const TimeFilter& filter : time_filters(context_, *select->scope)) add(filter.column.column->name);
  }
  for (const Relation* scan : graph.scans) {
    const StagedRows* rows = graph.script.rows_of(*scan->table);
    for (size_t i = 0; rows != nullptr && i < rows->windows.size(); ++i) add(rows->windows[i].column);
  }
  return names;
}

}  // namespace prunelint
