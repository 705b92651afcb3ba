#include "analysis/names/resolve.h"

#include <algorithm>

#include "analysis/names/columns.h"

namespace prunelint {
namespace {

using ast::Expr;
using Path = ast::List<std::string_view>;

ColumnRef unplaced_column(Graph& graph, Scope& scope, std::string_view name) {
  if (scope.unplaced == nullptr) {
    scope.unplaced = &graph.add_source(graph.add_relation(Relation::Kind::kOpaque));
    scope.unplaced->index = scope.sources.size();
    scope.unplaced->relation->reads_tables = true;
  }
  return {scope.unplaced, find_column(graph, *scope.unplaced->relation, name)};
}

// Looks up `alias.name`, where the alias may belong to an earlier step of a pipe.
ColumnRef find_qualified(Graph& graph, Scope& scope, std::string_view alias, std::string_view name) {
  if (const Source* source = find_source(scope, alias))
    return {source, find_column(graph, *source->relation, name)};
  const Source* step = scope.sources.empty() ? nullptr : scope.sources[0];
  if (step == nullptr || !step->keeps_aliases || step->relation->kind != Relation::Kind::kSelect) return {};
  const ColumnRef inner = find_qualified(graph, *step->relation->scope, alias, name);
  return inner.column == nullptr ? ColumnRef()
                                 : ColumnRef{step, passed_through(graph, *step->relation, inner)};
}

void append_conjuncts(const Expr& condition, std::vector<const Expr*>& out) {
  if (condition.kind != ast::Kind::kAnd) {
    out.push_back(&condition);
    return;
  }
  for (const Expr* operand : condition.children) append_conjuncts(*operand, out);
}

}  // namespace

Source* find_source(const Scope& scope, std::string_view alias) {
  if (!scope.aliases.empty()) {
    const auto found = scope.aliases.find(alias);
    return found == scope.aliases.end() ? nullptr : found->second;
  }
  const auto found = std::ranges::find_if(
      scope.sources, [alias](const Source* each) { return same_name(each->alias, alias); });
  return found == scope.sources.end() ? nullptr : *found;
}

ColumnRef find_in_sources(Graph& graph, Scope& scope, std::string_view name, size_t begin, size_t end) {
  ColumnRef certain;
  ColumnRef assumed;
  ColumnRef field;
  ColumnRef element;
  size_t assumptions = 0;
  for (size_t i = begin; i < end; ++i) {
    const Source* source = scope.sources[i];
    // `SELECT * FROM t, UNNEST(tags) AS tag` has a column `tag`.
    if (source->relation->kind == Relation::Kind::kUnnest && !name.empty() &&
        same_name(source->alias, name)) {
      element = {source, find_column(graph, *source->relation, {})};
      continue;
    }
    const ColumnRef ref{source, find_column(graph, *source->relation, name)};
    if (ref.column == nullptr) continue;
    if (source->relation->kind == Relation::Kind::kUnnest) {
      field = ref;
    } else if (ref.column->certain) {
      // A name in two sources is a USING column, which belongs to the side whose rows all appear.
      if (certain.column == nullptr || (certain.source->null_extended && !source->null_extended))
        certain = ref;
    } else if (assumptions++ == 0) {
      assumed = ref;
    }
  }
  if (certain.column != nullptr) {
    // After a FULL or RIGHT JOIN it may be another side's value.
    const bool coalesced = end - begin > 1 && certain.source->null_extended &&
                           std::ranges::any_of(scope.joins, [name](const JoinCondition& join) {
                             return join.kind != ast::Join::kInner && join.on->kind == ast::Kind::kCompare &&
                                    same_name(join.on->source, name);
                           });
    return coalesced ? unplaced_column(graph, scope, name) : certain;
  }
  if (element.column != nullptr) return element;
  if (assumptions == 0) return field;
  return assumptions == 1 || assumed.source == scope.preferred ? assumed
                                                               : unplaced_column(graph, scope, name);
}

Binding resolve_path(Graph& graph, Path path, Scope& scope) {
  const bool has_fields = path.size() > 1;
  Binding assumed;
  for (Scope* level = &scope; level != nullptr; level = level->outer) {
    graph.spend();
    if (level->shows_outputs) {
      item_columns(graph, *level->owner);
      const auto output = level->owner->by_name.find(path[0]);
      const bool is_item = output != level->owner->by_name.end() && output->second != nullptr &&
                           output->second->value != nullptr;
      if (is_item && !has_fields) return {{nullptr, output->second}};
      continue;
    }
    if (has_fields) {
      const ColumnRef ref = find_qualified(graph, *level, path[0], path[1]);
      if (ref.source != nullptr) return {ref, nullptr, path.size() > 2};
    }
    // An inner table with unknown columns most likely has the name, so outer tables are not searched.
    if (assumed.ref.column != nullptr && assumed.ref.source->relation->kind != Relation::Kind::kUnnest)
      continue;
    const ColumnRef ref = find_in_sources(graph, *level, path[0], 0, level->sources.size());
    if (ref.column != nullptr && ref.column->certain)
      return {ref, nullptr, has_fields, assumed.ref.column != nullptr && assumed.ref.source->alias.empty()};
    if (const Source* row = find_source(*level, path[0])) {
      const bool is_element = row->relation->kind == Relation::Kind::kUnnest;
      if (is_element) return {{row, find_column(graph, *row->relation, {})}};
      if (ref.column == nullptr) return {{row, nullptr}, nullptr, true};
    }
    if (ref.column != nullptr && assumed.ref.column == nullptr) assumed = {ref, nullptr, has_fields};
  }
  // A column hides a variable, but only a column that is known to exist.
  if (const Variable* variable = graph.script.variables.find(path[0])) return {{}, variable, has_fields};
  return assumed;
}

const Binding& resolve(Graph& graph, const Expr& name, Scope& scope) {
  static const Binding kNothing;
  if (name.kind != ast::Kind::kName) return kNothing;
  if (const auto known = graph.bindings.find(&name); known != graph.bindings.end()) return known->second;
  Binding binding;
  if (name.path.empty()) {
    const Graph::JoinSide& side = graph.using_sides.at(&name);
    binding.ref = find_in_sources(graph, *side.scope, name.text, side.begin, side.end);
  } else {
    binding = resolve_path(graph, name.path, scope);
  }
  return graph.bindings[&name] = binding;
}

void collect_columns(Graph& graph, const Expr& expr, Scope& scope, std::vector<ColumnRef>& out) {
  if (!expr.traits.name) return;
  graph.spend();
  if (const Binding& binding = resolve(graph, expr, scope); binding.ref.column != nullptr)
    out.push_back(binding.ref);
  for (const Expr* child : expr.children) collect_columns(graph, *child, scope, out);
}

std::vector<const Expr*> conjuncts(const Expr* condition) {
  std::vector<const Expr*> result;
  if (condition != nullptr) append_conjuncts(*condition, result);
  return result;
}

}  // namespace prunelint
