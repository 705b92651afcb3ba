#include "analysis/remedies/pairing.h"

#include <algorithm>

#include "analysis/names/columns.h"
#include "analysis/names/resolve.h"
#include "syntax/keywords.h"

namespace prunelint {
namespace {

using ast::Expr;

// The parts of `(a, b)`, or else the lone value.
std::vector<const Expr*> members_of(const Expr& value) {
  if (value.kind != ast::Kind::kTuple) return {&value};
  return {value.children.begin(), value.children.end()};
}

// Pairs what stands before IN with what its subquery selects.
std::vector<std::pair<const Expr*, const Expr*>> listed_pairs(const Expr& test) {
  std::vector<const Expr*> selected;
  for (const ast::SelectItem& item : test.query->select->items) {
    if (item.star) return {};
    std::ranges::copy(members_of(*item.value), std::back_inserter(selected));
  }
  std::vector<std::pair<const Expr*, const Expr*>> pairs;
  const std::vector<const Expr*> members = members_of(test[0]);
  for (size_t index = 0; members.size() == selected.size() && index < members.size(); ++index)
    pairs.emplace_back(members[index], selected[index]);
  return pairs;
}

// The one EXISTS or IN of a statement that has no FROM, if it takes plain rows of one source.
const Expr* keyed_subquery(const Scope& scope) {
  std::vector<const Expr*> tests = conjuncts(scope.where);
  std::erase_if(tests, [](const Expr* test) {
    return test->negated || (test->kind != ast::Kind::kExists && test->kind != ast::Kind::kInQuery);
  });
  if (tests.size() != 1) return nullptr;
  const ast::Query& query = *tests[0]->query;
  const auto sums_up = [](const ast::SelectItem& item) {
    return item.value != nullptr && (item.value->traits.aggregate || item.value->traits.window);
  };
  const bool is_plain = query.select != nullptr && query.with.empty() && query.select->from.size() == 1 &&
                        std::ranges::none_of(query.select->items, sums_up);
  return is_plain ? tests[0] : nullptr;
}

// A probe joins both tables, where a bare `day` would be ambiguous.
std::string with_sources_named(Graph& graph, const Expr& value, Scope& scope) {
  std::vector<std::pair<size_t, std::string_view>> bare_names;
  has_part(value, [&](const Expr& part) {
    const Source* source = resolve(graph, part, scope).ref.source;
    if (source != nullptr && !same_name(part.path[0], source->alias))
      bare_names.emplace_back(
          span_in(part.source, value.source).begin + part.source.find_first_not_of("( \t\r\n"),
          source->alias);
    return false;
  });
  std::ranges::sort(bare_names, std::greater());
  std::string text(value.source);
  for (const auto& [offset, alias] : bare_names) {
    if (!alias.empty()) text.insert(offset, quoted_if_needed(alias) + ".");
  }
  return text;
}

// The values of an INSERT see the source alone. It is empty if the probe could not tell whose they are.
std::string value_sent(const BoundRequest& request, const Batch& batch) {
  if (batch.source->alias.empty() && batch.match.equal_to == nullptr) return "";
  const bool sees_both = batch.match.equal_to != nullptr || request.change != nullptr;
  return with_sources_named(request.context.graph, *batch.value,
                            sees_both ? *batch.scope : *request.statement.source_scope);
}

}  // namespace

Batch batch_of(const BoundRequest& request) {
  Graph& graph = request.context.graph;
  Scope& own = *request.statement.scope;
  const std::string& name = request.target.relation->table->facts->partitions()->column;
  const ColumnRef stored{&request.target, find_column(graph, *request.target.relation, name)};
  const Expr* subquery = own.sources.size() == 1 ? keyed_subquery(own) : nullptr;
  Batch batch{.scope = subquery != nullptr ? graph.subqueries.at(subquery->query).relation->scope : &own};
  if (batch.scope == nullptr || batch.scope->sources.size() != (subquery != nullptr ? 1 : 2)) return {};
  batch.source = batch.scope->sources.back();
  if (subquery != nullptr) {
    batch.item = subquery->query->select->from.data();
  } else {
    batch.item = request.change != nullptr ? request.change->from.data() : &request.statement.merge->source;
  }
  batch.match = match_in(request.context, *batch.scope, stored);
  if (subquery != nullptr && subquery->kind == ast::Kind::kInQuery) {
    for (const auto& [member, selected] : listed_pairs(*subquery)) {
      if (trace(graph, *member, own, subject_for(graph, stored))) batch.match = {selected, member, true};
    }
  }
  batch.value = batch.match.equal_to;
  if (batch.value != nullptr) return batch;
  if (request.feed != nullptr && request.feed->inserts()) {
    std::tie(batch.value, batch.column) = request.feed->only_value_for(name);
    return batch;
  }
  // With no INSERT to say which value goes where, only a column that is known to have that name counts.
  Column* namesake = find_column(graph, *batch.source->relation, name);
  const auto is_own = [&name](const Column* base) { return same_name(base->name, name); };
  if (namesake != nullptr && namesake->certain && std::ranges::all_of(base_columns(graph, *namesake), is_own))
    batch.column = namesake;
  return batch;
}

std::optional<Pairing> pairing_of(const BoundRequest& request) {
  const Partitioning* partitions = request.target.relation->table->facts->partitions();
  const Batch batch = partitions != nullptr ? batch_of(request) : Batch();
  // A subquery may take its statement's alias again, as in `DELETE mart.t WHERE id IN (SELECT id FROM
  // stage.t)`.
  if (batch.item == nullptr || same_name(batch.source->alias, request.target.alias)) return std::nullopt;
  Graph& graph = request.context.graph;
  const auto qualified = [](const Source& source, std::string_view column) {
    return (source.alias.empty() ? "" : quoted_if_needed(source.alias) + ".") + quoted_if_needed(column);
  };
  Pairing pairing{
      (request.change != nullptr ? request.change->target : request.statement.merge->target).source,
      batch.item->source,
      {},
      qualified(request.target, partitions->column)};
  if (batch.column != nullptr) pairing.sent = qualified(*batch.source, batch.column->name);
  if (batch.value != nullptr) pairing.sent = value_sent(request, batch);
  for (const Expr* conjunct : conjuncts(batch.scope->where)) {
    std::vector<ColumnRef> named;
    collect_columns(graph, *conjunct, *batch.scope, named);
    // A bound on the target would hide the very rows that have moved.
    if (std::ranges::count(named, batch.source, &ColumnRef::source) == 0) continue;
    pairing.keys.push_back(with_sources_named(graph, *conjunct, *batch.scope));
  }
  for (const KeyPart& part : key_of(graph, *batch.scope, request.target)) {
    if (resolve(graph, *part.stored, *batch.scope).is_column()) pairing.key_columns.emplace_back(part.name);
  }
  const Expr* subquery =
      batch.scope != request.statement.scope ? keyed_subquery(*request.statement.scope) : nullptr;
  if (subquery == nullptr || subquery->kind != ast::Kind::kInQuery) return pairing;
  for (const auto& [member, selected] : listed_pairs(*subquery)) {
    pairing.keys.push_back(with_sources_named(graph, *member, *request.statement.scope) + " = " +
                           with_sources_named(graph, *selected, *batch.scope));
  }
  return pairing;
}

}  // namespace prunelint
