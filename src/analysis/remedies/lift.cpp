#include "analysis/remedies/lift.h"

#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/remedies/spelling.h"
#include "analysis/windows/constants.h"
#include "text/format.h"

namespace prunelint {
namespace {

using ast::Expr;

// Each new name costs a pass over the script.
constexpr size_t kMaxLifts = 100;

struct Inspection {
  bool self_contained = true;
  bool reads_clock = false;
  std::string_view doubtful_name;
};

bool calls_clock(const Expr* expr) {
  return expr != nullptr &&
         (expr->calls(Builtin::kCurrent) || std::ranges::any_of(expr->children, calls_clock));
}

// A bare name that is only assumed to be the subquery's own, and that a table around it is known to have.
std::string_view doubtful_name(Graph& graph, const Expr* condition, const Relation& select, Scope& around) {
  if (condition == nullptr) return {};
  const Binding& binding = resolve(graph, *condition, *select.scope);
  if (binding.is_column() && !binding.ref.column->certain && condition->path.size() == 1) {
    std::vector<ColumnRef> selected;
    for (const ast::SelectItem& item : select.select->items) {
      if (item.value != nullptr) collect_columns(graph, *item.value, *select.scope, selected);
    }
    const Column* outer = resolve_path(graph, condition->path, around).ref.column;
    if (outer != nullptr && outer->certain && std::ranges::find(selected, binding.ref) == selected.end())
      return condition->text;
  }
  for (const Expr* child : condition->children) {
    if (const std::string_view name = doubtful_name(graph, child, select, around); !name.empty()) return name;
  }
  return {};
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
    if (found.doubtful_name.empty())
      found.doubtful_name = doubtful_name(graph, select.select->where, select, *range.around);
    found.reads_clock = found.reads_clock || calls_clock(select.select->where) ||
                        std::ranges::any_of(select.select->items, [](const ast::SelectItem& item) {
                          return calls_clock(item.value);
                        });
  }
}

void inspect(Graph& graph, const Expr& expr, Scope& scope, Inspection& found) {
  if (expr.kind == ast::Kind::kName && resolve(graph, expr, scope).variable == nullptr)
    found.self_contained = false;
  if (expr.calls(Builtin::kCurrent)) found.reads_clock = true;
  if (expr.query != nullptr) inspect_subquery(graph, expr, found);
  for (const Expr* child : expr.children) inspect(graph, *child, scope, found);
}

// A name that the script does not use, so that no column hides it.
std::string fresh_name(const std::string& wanted, const Table& table, const Placement& placement) {
  const std::string script = lower_case(placement.script);
  std::vector<std::string>& taken = *placement.names_taken;
  std::string name = wanted;
  for (size_t number = 2; script.find(name) != std::string::npos || table.column(name) != nullptr ||
                          std::ranges::find(taken, name) != taken.end();
       ++number) {
    if (number > kMaxLifts) return {};
    name = formatted("{}_{}", wanted, number);
  }
  return taken.emplace_back(name);
}

// The value to store, and what stands in for `replaced` in the test.
struct Lifted {
  std::string value;
  std::string type;
  std::string_view replaced;
  bool is_array = false;
};

std::optional<Lifted> lifted_list(Context& context, const Expr& test, Inspection& found) {
  Column* column = only_column(context.graph, test);
  // Distinct dates are few. Timestamps could outgrow a variable.
  if (column == nullptr || type_of(context.graph, *column) != Type::kDate || column->name.empty())
    return std::nullopt;
  inspect_subquery(context.graph, test, found);
  const std::string_view tail(test[0].source.data() + test[0].source.size(),
                              test.source.data() + test.source.size() - (test.parenthesized ? 1 : 0));
  if (holds_comment({tail.data(), test.query->source.data()}) ||
      holds_comment({test.query->source.data() + test.query->source.size(), tail.data() + tail.size()}) ||
      !trim(tail).ends_with(')') || test.parenthesized)
    return std::nullopt;
  const auto word = [&context](std::string_view text) { return keyword(text, context.lower_case); };
  const std::string name = "`" + std::string(column->name) + "`";
  return Lifted{word("ARRAY(SELECT DISTINCT ") + name + word(" FROM (") + std::string(test.query->source) +
                    word(") WHERE ") + name + word(" IS NOT NULL)"),
                "ARRAY<DATE>", tail, true};
}

}  // namespace

Rewrite lift_subquery(Context& context, const Judgement& judgement, const Read& read,
                      const Placement& placement) {
  Rewrite rewrite;
  rewrite.basis.lifts_subquery = true;
  std::string stem = lower_case(read.column.substr(read.column.find_first_not_of('_') == 1 ? 1 : 0));
  if (stem.empty() || !std::ranges::all_of(stem, is_word_char)) stem = "partition";
  rewrite.advice = "put the subquery's value in a script variable, which counts as a constant";
  const auto show = [&rewrite](std::string declaration, std::string predicate) {
    rewrite.snippet = declaration + "\n... " + predicate;
    rewrite.declaration = std::move(declaration);
    rewrite.predicate = std::move(predicate);
  };
  show(formatted("DECLARE {}_values DEFAULT ARRAY(SELECT DISTINCT ...);", stem),
       formatted("{} IN UNNEST({}_values)", read.column, stem));
  if (judgement.value == nullptr) return rewrite;

  const Expr& test = *judgement.test;
  Inspection found;
  std::optional<Lifted> lifted;
  if (test.kind == ast::Kind::kInQuery) {
    if (!judgement.negated && test[0].kind != ast::Kind::kTuple) lifted = lifted_list(context, test, found);
  } else {
    const Expr& value = *judgement.value;
    inspect(context.graph, value, *judgement.scope, found);
    if (const Point point = evaluate(context, value, *judgement.scope);
        point.anchored_on(Anchor::Kind::kWatermark)) {
      rewrite.basis.watermark_table = point.anchor->table;
      rewrite.basis.watermark_column = point.anchor->column;
    }
    const bool is_array = test.kind == ast::Kind::kInArray;
    if (!is_array)
      lifted = {std::string(value.source),
                std::string(type_name(type_of(context.graph, value, *judgement.scope))), value.source};
    const Span span = span_in(value.source, test.source);
    const std::string variable = stem + (is_array ? "_values" : "_bound");
    rewrite.basis.variable = variable;
    rewrite.basis.expressions = {value.source};
    show(formatted("DECLARE {} DEFAULT {};", variable, excerpt(value.source, 400)),
         formatted("{}{}{}", test.source.substr(0, span.begin), variable, test.source.substr(span.end)));
  }
  const bool is_first = placement.declarations_end.data() == placement.statement.data();
  if (!lifted || !found.self_contained || placement.declarations_end.empty() ||
      (!is_first && lifted->type.empty()))
    return rewrite;
  if (placement.names_taken->size() == kMaxLifts || !lies_within(lifted->replaced, placement.statement))
    return rewrite;
  // Positional parameters are bound in the order of the text.
  if (lifted->value.find('?') != std::string::npos) return rewrite;
  const std::string name =
      fresh_name(stem + (lifted->is_array ? "_values" : "_bound"), *read.layout, placement);
  if (name.empty()) return rewrite;

  const auto word = [&context](std::string_view text) { return keyword(text, context.lower_case); };
  const auto insert_before = [&](std::string_view statement, const std::string& sql) {
    rewrite.edits.push_back({statement.substr(0, 0), sql + ";" + line_break_at(statement, placement.script)});
  };
  if (is_first) {
    insert_before(placement.statement, word("DECLARE ") + name +
                                           word(lifted->type.empty() ? "" : " " + lifted->type) +
                                           word(" DEFAULT ") + lifted->value);
  } else {
    // DECLARE has to come first, but the value has to be read just before it is used.
    insert_before(placement.declarations_end, word("DECLARE ") + name + " " + word(lifted->type));
    insert_before(placement.statement, word("SET ") + name + " = " + lifted->value);
  }
  rewrite.edits.push_back({lifted->replaced, lifted->is_array ? word(" IN UNNEST(") + name + ")" : name});
  rewrite.advice =
      formatted("put the subquery's value in a script variable, `{}`, which counts as a constant", name);
  rewrite.snippet.clear();
  if (found.reads_clock) rewrite.condition = "reading the clock a moment earlier changes nothing";
  if (!found.doubtful_name.empty())
    rewrite.condition = formatted("`{}` is a column of the subquery's own table", found.doubtful_name);
  rewrite.safety = rewrite.condition.empty() ? Safety::kSafe : Safety::kUnsafe;
  return rewrite;
}

}  // namespace prunelint
