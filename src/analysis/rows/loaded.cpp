#include "analysis/rows/loaded.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/names/binder.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/vocabulary.h"
#include "analysis/pruning/purpose.h"
#include "analysis/remedies/key_moves.h"
#include "analysis/windows/conditions.h"
#include "analysis/windows/constants.h"
#include "catalog/table_name.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;

std::string_view last_name_in(const Expr& value) {
  std::string_view name;
  has_part(value, [&name](const Expr& part) {
    return part.kind == ast::Kind::kName && !(name = part.text).empty();
  });
  return name;
}

// Unlike a window, this also reads a test on a field, or inside a function that is not followed.
std::optional<TimeTest> comparison_in(Context& context, const Expr& test, const Relation& select,
                                      Scope& scope) {
  const bool is_between = test.kind == ast::Kind::kBetween;
  if (test.negated || (!is_between && (test.kind != ast::Kind::kCompare || test.compare == Compare::kNe ||
                                       test.compare > Compare::kGe)))
    return std::nullopt;
  for (size_t side = 0; side < (is_between ? 1 : 2); ++side) {
    const Expr& tested = test[side];
    const Type type = type_of(context.graph, tested, scope);
    const std::optional<Point> point = bound_value(context, test[1 - side], scope, type);
    if (!point || bound_value(context, tested, scope, Type::kUnknown)) continue;
    const std::string_view name = last_name_in(tested);
    const bool is_watermark = point->anchor && point->anchor->is_watermark();
    if (!is_watermark && !is_temporal(type) && !is_about_time(Window::at(*point), name)) continue;
    const Compare how = is_between ? Compare::kEq : (side == 0 ? test.compare : flipped(test.compare));
    TimeTest found{&test, &tested, &select, &scope, base_columns(context.graph, tested, scope), name};
    if (how != Compare::kLt && how != Compare::kLe)
      found.from = End{*point, how != Compare::kGt, test.source};
    found.has_end = how != Compare::kGt && how != Compare::kGe;
    return found;
  }
  return std::nullopt;
}

bool tells_of_the_run(Graph& graph, const Expr* value, Scope& scope) {
  return value != nullptr && has_part(*value, [&](const Expr& part) {
           return part.calls(Builtin::kCurrent) || part.calls(Builtin::kVolatile) ||
                  part.kind == ast::Kind::kParameter || part.traits.hole || part.templated ||
                  resolve(graph, part, scope).variable != nullptr;
         });
}

// Something else moves such a mark between runs. A comparison by order tests a time or an amount instead.
bool picks_waiting_rows(const Expr& test) {
  const auto is_mark = [](const Expr& part) {
    return (part.kind == ast::Kind::kName || part.kind == ast::Kind::kString) && names_progress(part.source);
  };
  return (test.kind != ast::Kind::kCompare || test.compare == Compare::kEq || test.compare == Compare::kNe) &&
         has_part(test, is_mark);
}

}  // namespace

std::vector<KeyPart> LoadedRows::key() const {
  std::vector<KeyPart> parts;
  for (const Expr* conjunct : conjuncts(target != nullptr ? statement.scope->where : nullptr)) {
    const Expr* equality = equality_in(*conjunct);
    for (size_t side = 0; equality != nullptr && side < 2; ++side) {
      std::vector<ColumnRef> stored;
      std::vector<ColumnRef> sent;
      collect_columns(graph(), (*equality)[side], *statement.scope, stored);
      collect_columns(graph(), (*equality)[1 - side], *statement.scope, sent);
      if (stored.empty() || stored[0].source != target || sent.empty() || sent[0].source == target) continue;
      parts.push_back({conjunct, &(*equality)[1 - side], stored[0].column->name,
                       equality != conjunct || equality->compare != Compare::kEq});
    }
  }
  return parts;
}

bool LoadedRows::adds_to_stored(const ast::MergeClause& clause) const {
  return std::ranges::any_of(clause.assignments, [this](const ast::Assignment& assignment) {
    std::vector<ColumnRef> named;
    if (assignment.value != nullptr)
      collect_columns(graph(), *assignment.value, *statement.matched_scope, named);
    return std::ranges::count(named, target, &ColumnRef::source) > 0;
  });
}

bool LoadedRows::absorbs_repeats() const {
  if (arrival.replaced) return arrival.replaced->window.observed;
  return !key().empty() &&
         std::ranges::none_of(statement.merge->clauses, [this](const ast::MergeClause& clause) {
           return clause.when == ast::MergeClause::When::kMatched && adds_to_stored(clause);
         });
}

bool LoadedRows::replaces_matches() const {
  return target != nullptr &&
         std::ranges::any_of(statement.merge->clauses, [&](const ast::MergeClause& clause) {
           return clause.when == ast::MergeClause::When::kMatched &&
                  clause.action == ast::MergeClause::Action::kUpdate && !adds_to_stored(clause);
         });
}

bool LoadedRows::reads_stored_rows() const {
  return std::ranges::any_of(graph().scans, [this](Relation* scan) {
    return scan->table == &table && (target == nullptr || scan != target->relation) && is_live(*scan) &&
           purpose_of(graph(), *scan) == Purpose::kRows;
  });
}

std::vector<TimeTest> LoadedRows::time_tests() const {
  std::vector<TimeTest> tests;
  const auto add = [&](const std::vector<const Expr*>& conditions, const Relation& select, Scope& scope) {
    for (const Expr* test : conditions) {
      if (std::optional<TimeTest> found = comparison_in(context, *test, select, scope)) {
        tests.push_back(std::move(*found));
        continue;
      }
      for (const TimeFilter& filter : time_filters_in(context, test, scope)) {
        const Interval& first = filter.window.intervals[0];
        tests.push_back({test, nullptr, &select, &scope, base_columns(graph(), *filter.column.column),
                         filter.column.column->name, first.low, first.high.has_value()});
      }
    }
  };
  for (const Relation* select : relations_under(rows)) {
    if (select->select == nullptr || (select != &rows && aggregates_everything(*select))) continue;
    add(conditions_of(*select->scope), *select, *select->scope);
    for (const Expr* late : {select->select->having, select->select->qualify}) {
      if (late != nullptr) add(conjuncts(late), *select, *select->output_scope);
    }
  }
  return tests;
}

bool LoadedRows::ignores_the_run() const {
  const auto may_differ = [this](const Relation* each) {
    if (each->limited || each->kind == Relation::Kind::kOpaque) return true;
    if (each->kind == Relation::Kind::kUnnest) return tells_of_the_run(graph(), each->array, *each->scope);
    if (each->table != nullptr) {
      const Table& facts = *each->table->facts;
      return each->table == &table || each->table->staging || facts.rebuilt || facts.built_by ||
             facts.is_opaque_view || last_part(each->table_name).find('{') != std::string_view::npos;
    }
    if (each->select == nullptr) return false;
    std::vector<const Expr*> tests = conditions_of(*each->scope);
    tests.insert(tests.end(), {each->select->having, each->select->qualify});
    const auto tells = [&](const Expr* value) {
      return value != nullptr && tells_of_the_run(graph(), value, scope_of(*value, *each));
    };
    return std::ranges::any_of(
               tests,
               [&](const Expr* test) {
                 return tells(test) || (test != nullptr && (test->traits.query || picks_waiting_rows(*test)));
               }) ||
           std::ranges::any_of(each->select->items, tells, &ast::SelectItem::value);
  };
  return rows.reads_tables && std::ranges::none_of(relations_under(rows), may_differ);
}

std::vector<Relation*> relations_under(Relation& top) {
  std::vector<Relation*> found = {&top};
  std::unordered_set<const Relation*> seen = {&top};
  for (size_t next = 0; next < found.size(); ++next) {
    std::vector<Relation*> inputs = found[next]->operands;
    if (found[next]->select != nullptr)
      std::ranges::transform(found[next]->scope->sources, std::back_inserter(inputs), &Source::relation);
    std::ranges::copy_if(inputs, std::back_inserter(found),
                         [&seen](const Relation* input) { return seen.insert(input).second; });
  }
  return found;
}

std::vector<const Expr*> conditions_of(const Scope& scope) {
  std::vector<const Expr*> conditions = conjuncts(scope.where);
  for (const JoinCondition& join : scope.joins)
    std::ranges::copy(conjuncts(join.on), std::back_inserter(conditions));
  return conditions;
}

bool share_a_column(const ColumnList& a, const ColumnList& b) {
  return std::ranges::find_first_of(a, b, [](const Column* x, const Column* y) {
           return x == y || (!x->name.empty() && same_name(x->name, y->name));
         }) != a.end();
}

const Column& origin_of(Graph& graph, const Column& column) {
  const Column* origin = &column;
  while (true) {
    graph.spend();
    const Column* next = origin->branches.size() == 1 ? origin->branches[0] : origin->input.column;
    if (origin->value != nullptr && resolve(graph, *origin->value, *origin->owner->scope).is_column())
      next = resolve(graph, *origin->value, *origin->owner->scope).ref.column;
    if (next == nullptr) return *origin;
    origin = next;
  }
}

std::pair<const Expr*, Scope*> value_behind(Graph& graph, const Expr& value, Scope& scope) {
  const Binding& binding = resolve(graph, value, scope);
  const Column* origin = binding.is_column() ? &origin_of(graph, *binding.ref.column) : nullptr;
  return origin != nullptr && origin->value != nullptr ? std::pair(origin->value, origin->owner->scope)
                                                       : std::pair(&value, &scope);
}

Scope& scope_of(const Expr& value, const Relation& select) {
  const auto holds_it = [&value](const Expr* clause) {
    return clause != nullptr && lies_within(value.source, clause->source);
  };
  return holds_it(select.select->qualify) || holds_it(select.select->having) ? *select.output_scope
                                                                             : *select.scope;
}

}  // namespace prunelint
