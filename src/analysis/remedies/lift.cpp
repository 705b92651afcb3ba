#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/remedies/remedies.h"
#include "analysis/remedies/spelling.h"
#include "analysis/windows/constants.h"

namespace prunelint {
namespace {

using ast::Expr;

using Hoist = remedy::LiftSubquery::Hoist;

struct Inspection {
  bool self_contained = true;
  bool reads_clock = false;
  std::vector<std::string_view> subqueries;
  std::string_view unplaced;  // This bare name is only taken to be a column of the subquery's own table.
};

bool calls_clock(const Expr* expr) {
  return expr != nullptr &&
         (expr->calls(Builtin::kCurrent) || std::ranges::any_of(expr->children, calls_clock));
}

// The column whose value the subquery gives is taken to be its own, whatever its name.
const Column* value_column(Graph& graph, const Relation& select) {
  const Expr* value = select.select->items.empty() ? nullptr : select.select->items[0].value;
  while (value != nullptr && main_operand(*value) < value->children.size())
    value = value->children[main_operand(*value)];
  return value != nullptr ? resolve(graph, *value, *select.scope).ref.column : nullptr;
}

// A bare name that the subquery's own tables lack is a column of the query around it.
void inspect_names(Graph& graph, const Expr* expr, const Relation& select, Scope& around, Inspection& found) {
  const auto is_unplaced = [&](const Expr& name) {
    const Binding& binding = resolve(graph, name, *select.scope);
    return binding.ref.column != nullptr && !binding.ref.column->certain &&
           find_source(*select.scope, name.path[0]) == nullptr &&
           binding.ref.column != value_column(graph, select);
  };
  const auto is_correlated_by = [&](const Expr& part) {
    // `WHERE site = depot` on one table reads like a tie to the outer row.
    if (part.kind == ast::Kind::kCompare && select.scope->sources.size() == 1 && is_unplaced(part[0]) &&
        is_unplaced(part[1]) && may_have_other_columns(graph, around))
      return true;
    if (!is_unplaced(part)) return false;
    const Column* outer = resolve_path(graph, part.path.first(1), around).ref.column;
    if (may_have_other_columns(graph, around)) found.unplaced = part.path[0];
    return outer != nullptr && outer->certain;
  };
  if (expr != nullptr && has_part(*expr, is_correlated_by)) found.self_contained = false;
}

void inspect_subquery(Graph& graph, const Expr& subquery, Inspection& found) {
  if (is_correlated(graph, subquery)) {
    found.self_contained = false;
    return;
  }
  const Graph::Subquery& range = graph.subqueries.at(subquery.query);
  for (size_t i = range.first_select; i < range.end_select; ++i) {
    const Relation& select = *graph.selects[i];
    for (const Source* source : select.scope->sources) {
      const Relation& input = *source->relation;
      if (input.is_cte && (input.query == nullptr || !lies_within(input.query->source, subquery.source)))
        found.self_contained = false;
    }
    const ast::Select& text = *select.select;
    std::vector<const Expr*> parts = {text.where};
    std::ranges::transform(text.items, std::back_inserter(parts), &ast::SelectItem::value);
    std::ranges::transform(select.scope->joins, std::back_inserter(parts), &JoinCondition::on);
    for (const Expr* part : parts) inspect_names(graph, part, select, *range.around, found);
    parts.insert(parts.end(), {text.having, text.qualify});
    found.reads_clock = found.reads_clock || std::ranges::any_of(parts, calls_clock);
  }
}

void inspect(Graph& graph, const Expr& expr, Scope& scope, Inspection& found) {
  if (expr.kind == ast::Kind::kName && resolve(graph, expr, scope).variable == nullptr)
    found.self_contained = false;
  if (expr.calls(Builtin::kCurrent)) found.reads_clock = true;
  if (expr.query != nullptr) inspect_subquery(graph, expr, found);
  if (expr.kind == ast::Kind::kScalarQuery) found.subqueries.push_back(expr.source);
  for (const Expr* child : expr.children) inspect(graph, *child, scope, found);
}

std::optional<Hoist> lifted_list(Context& context, const Expr& test) {
  Column* column = only_column(context.graph, test);
  // Distinct dates are few. Timestamps could outgrow a variable.
  if (column == nullptr || type_of(context.graph, *column) != Type::kDate || column->name.empty())
    return std::nullopt;
  const std::string_view tail(test[0].source.data() + test[0].source.size(),
                              test.source.data() + test.source.size() - (test.parenthesized ? 1 : 0));
  if (holds_comment({tail.data(), test.query->source.data()}) ||
      holds_comment({test.query->source.data() + test.query->source.size(), tail.data() + tail.size()}) ||
      !trim(tail).ends_with(')') || test.parenthesized)
    return std::nullopt;
  return Hoist{{}, Type::kDate, tail, test.query->source, std::string(column->name)};
}

}  // namespace

// The edit needs a subquery that runs by itself, a place for a DECLARE, a type unless it comes first, and a
// name that nothing hides.
Remedy lift_subquery(Context& context, const Judgement& judgement, const Read& read,
                     const Placement& placement) {
  std::string stem = lower_case(read.column.substr(read.column.find_first_not_of('_') == 1 ? 1 : 0));
  if (stem.empty() || !std::ranges::all_of(stem, is_word_char)) stem = "partition";
  Remedy result{remedy::LiftSubquery{stem + "_values"}, read.column};
  auto& lift = std::get<remedy::LiftSubquery>(result.action);
  if (judgement.value == nullptr) return result;

  const Expr& test = *judgement.test;
  Inspection found;
  std::optional<Hoist> hoist;
  if (test.kind == ast::Kind::kInQuery) {
    inspect_subquery(context.graph, test, found);
    if (!judgement.negated && test[0].kind != ast::Kind::kTuple) {
      lift.member = test[0].source;
      lift.list = test.query->source;
      hoist = lifted_list(context, test);
    }
  } else {
    const Expr& value = *judgement.value;
    inspect(context.graph, value, *judgement.scope, found);
    const bool is_array = test.kind == ast::Kind::kInArray;
    lift = {stem + (is_array ? "_values" : "_bound"), test.source, value.source};
    if (const Point point = evaluate(context, value, *judgement.scope);
        point.anchored_on(Anchor::Kind::kWatermark)) {
      lift.watermark_table = point.anchor->table;
      lift.watermark_column = point.anchor->column;
    }
    lift.subqueries = found.subqueries;
    lift.type = type_of(context.graph, value, *judgement.scope);
    if (!is_array) hoist = {{}, lift.type, value.source, value.source};
  }

  lift.stands_alone = found.self_contained;
  if (!found.unplaced.empty())
    result.assumptions = {{Assumption::Kind::kNameIsOwn, std::string(found.unplaced)}};
  const bool is_first = placement.declarations_end.data() == placement.statement.data();
  if (!hoist || !found.self_contained || placement.declarations_end.empty() ||
      (!is_first && type_name(hoist->type).empty()))
    return result;
  if (!lies_within(hoist->replaced, placement.statement)) return result;

  const std::optional<std::string> suffix = placement.free_suffix({lift.variable}, *read.layout);
  if (!suffix) return result;
  hoist->name = lift.variable + *suffix;
  hoist->declarations_end = placement.declarations_end;
  hoist->script = placement.script;

  const auto has_the_name = [&hoist](const Relation* scan) {
    return scan->table->facts->column(hoist->name) != nullptr;
  };
  if (std::ranges::any_of(context.graph.scans, has_the_name)) return result;
  if (may_have_other_columns(context.graph, *judgement.scope))
    result.assumptions.push_back({Assumption::Kind::kNameIsFree, hoist->name});
  lift.hoist = std::move(hoist);
  if (found.reads_clock) result.assumptions.push_back({Assumption::Kind::kEarlierClock});
  return result;
}

}  // namespace prunelint
