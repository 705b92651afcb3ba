#include "analysis/script/assignments.h"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/script/folding.h"
#include "analysis/windows/constants.h"
#include "analysis/windows/flow.h"
#include "syntax/parser.h"
#include "syntax/string_literal.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

bool append_text(Context& context, const Expr& expr, Scope& scope, DerivedText& out);

// Evaluates a FORMAT call whose pattern uses only %s, %d and %%.
bool append_formatted(Context& context, const Expr& call, Scope& scope, DerivedText& out) {
  DerivedText pattern;
  if (call.arity == 0 || !append_text(context, call[0], scope, pattern)) return false;
  std::string_view rest = pattern.text();
  size_t next_argument = 1;
  for (size_t percent = rest.find('%'); percent != std::string_view::npos; percent = rest.find('%')) {
    const std::string_view field = rest.substr(percent, 2);
    out.copy_from(pattern, rest.substr(0, field == "%%" ? percent + 1 : percent));
    rest.remove_prefix(percent + field.size());
    if (field == "%%") continue;
    if ((field != "%s" && field != "%d") || next_argument == call.arity) return false;
    const Expr& argument = call[next_argument++];
    if (argument.kind == Kind::kInteger) {
      out.copy(argument.text);
    } else if (const std::optional<Scalar> value = folded(context, argument, scope);
               value && value->kind == Scalar::Kind::kInteger) {
      out.substitute(value->text, argument.source);
    } else if (!append_text(context, argument, scope, out)) {
      return false;
    }
  }
  out.copy_from(pattern, rest);
  return true;
}

bool append_text(Context& context, const Expr& expr, Scope& scope, DerivedText& out) {
  size_t& built = context.graph.script.text_built;
  if (built > limits::kDynamicBytes) return false;
  if (expr.kind == Kind::kString && expr.type == Type::kUnknown) {
    built += expr.text.size();
    append_string_value(expr, out);
    return true;
  }
  if (const Variable* variable = resolve(context.graph, expr, scope).variable;
      variable != nullptr && variable->text) {
    built += variable->text->text().size();
    out.copy_from(*variable->text, variable->text->text());
    return true;
  }
  if (expr.calls(Builtin::kFormat)) return append_formatted(context, expr, scope, out);
  const auto concatenates = [](const Expr* term) { return term->op == ast::Operator::kConcat; };
  const bool joins =
      expr.calls(Builtin::kConcat) ||
      (expr.kind == Kind::kArithmetic && std::ranges::all_of(expr.children.subspan(1), concatenates));
  if (joins)
    return std::ranges::all_of(expr.children,
                               [&](const Expr* part) { return append_text(context, *part, scope, out); });
  const std::optional<Scalar> value = folded(context, expr, scope);
  if (value && value->kind != Scalar::Kind::kText) return false;
  if (!value) {
    // A variable or a loop's field may hold a name. Anything else is more often a clause, or a list.
    if (expr.kind != Kind::kName && expr.kind != Kind::kParameter) return false;
    std::string label(expr.source);
    std::ranges::replace_if(label, [](char c) { return !is_word_char(c); }, '_');
    static const auto kUnknown = std::make_shared<const Setting>(Setting{.unknown = true});
    out.substitute("{" + label + "}", expr.source, kUnknown);
    return true;
  }
  built += value->text.size();
  out.substitute(value->text, expr.source);
  return true;
}

void set_value(Variable& variable, std::optional<Point> value) {
  const Type declared = variable.value.type;
  if (!value || value->type == Type::kString) return;
  if (declared != Type::kUnknown && value->type != Type::kUnknown && value->type != declared) {
    if (!is_temporal(declared) || !is_temporal(value->type)) return;
    value = converted(std::move(*value), declared);
  }
  // An opaque value takes its variable's name as its label, which is clearer in messages.
  if (value->anchored_on(Anchor::Kind::kOpaque) && value->steps.empty() &&
      value->anchor->alternatives.empty()) {
    Anchor renamed = *value->anchor;
    renamed.label = variable.value.anchor->label;
    value->anchor = std::make_shared<const Anchor>(std::move(renamed));
  }
  variable.value = assume_type(std::move(*value), declared);
  variable.value.sql = {};
}

void set_elements(Variable& variable, ValueRange elements) {
  if (!elements.bounded() || elements.intervals.empty()) return;
  // The bounds were read when the array was made, and may have changed since.
  for (Interval& interval : elements.intervals) {
    if (interval.low) interval.low->point.sql = {};
    if (interval.high) interval.high->point.sql = {};
  }
  variable.elements = std::move(elements);
}

void set_from(Context& context, Variable& variable, const Expr& value, Scope& scope) {
  set_value(variable, bound_value(context, value, scope, variable.value.type));
  if (variable.value.type == Type::kUnknown || variable.value.type == Type::kOther)
    set_elements(variable, elements_of(context, value, scope, Type::kUnknown));
  if (std::optional<DerivedText> text = constant_text(context, value, scope))
    variable.text = std::make_shared<const DerivedText>(std::move(*text));
  // One date has many spellings, so its text settles no comparison.
  if (!is_temporal(variable.value.type)) variable.scalar = folded(context, value, scope);
  if (!variable.scalar || variable.scalar->kind != Scalar::Kind::kInteger ||
      variable.value.is_plain_literal())
    return;
  set_value(variable, literal_point(*parse_integer(variable.scalar->text), Type::kInt64, context.lower_case));
}

}  // namespace

Variable variable_from(Context& context, const ast::TypedName& name, const Expr& value, Scope& scope) {
  Variable variable = context.graph.script.variables.unknown(name.name, name.type);
  set_from(context, variable, value, scope);
  return variable;
}

std::optional<DerivedText> constant_text(Context& context, const Expr& expr, Scope& scope) {
  DerivedText text;
  // An unknown value alone is no text.
  if (!append_text(context, expr, scope, text) || (text.has_settings() && text.pieces().size() == 1))
    return std::nullopt;
  text.freeze();
  return text;
}

bool lacks_only_names(const DerivedText& sql) {
  if (!sql.has_settings()) return true;
  const std::vector<std::string_view> tokens = all_tokens_of(sql.text());
  return std::ranges::all_of(sql.pieces(), [&](const DerivedText::Piece& piece) {
    if (!piece.setting) return true;
    const char* start = sql.text_of(piece).data();
    const auto token = std::ranges::partition_point(
        tokens, [start](std::string_view each) { return each.data() + each.size() <= start; });
    if (token == tokens.begin() || token == tokens.end()) return false;
    const auto precedes_a_table = [before = *(token - 1)](std::string_view word) {
      return same_name(word, before);
    };
    return token->starts_with('`') || (token + 1 != tokens.end() && *(token + 1) == ".") ||
           std::ranges::any_of(std::array{".", "FROM", "JOIN", "INTO", "UPDATE", "MERGE", "USING", "TABLE"},
                               precedes_a_table);
  });
}

void assign_variables(Context& context, const ast::SetVariables& statement, Scope& scope) {
  Variables& variables = context.graph.script.variables;
  const Expr* value = statement.value;
  const size_t count = statement.variables.size();
  // SET (a, b) = (SELECT AS STRUCT ...) takes the columns of one row.
  const std::vector<Column*>* row = nullptr;
  if (!statement.declares && value->kind == Kind::kScalarQuery) {
    Relation& query = *context.graph.subqueries.at(value->query).relation;
    if (aggregates_everything(query) || is_constant_row(query)) row = ordered_columns(context.graph, query);
  }
  std::vector<Variable> assigned;
  for (size_t i = 0; i < count; ++i) {
    const ast::TypedName& name = statement.variables[i];
    const Variable* existing = statement.declares ? nullptr : variables.find(name.name);
    Variable& variable = assigned.emplace_back(
        variables.unknown(name.name, existing != nullptr ? existing->value.type : name.type));
    variable.is_typed = existing != nullptr ? existing->is_typed
                                            : name.type != Type::kUnknown ||
                                                  (value != nullptr &&
                                                   type_of(context.graph, *value, scope) != Type::kUnknown);
    if (row != nullptr && row->size() == count) {
      set_value(variable, column_value(context, *(*row)[i]));
      set_elements(variable, elements_of(context, *(*row)[i]));
    } else if (value != nullptr && (statement.declares || count == 1)) {
      set_from(context, variable, *value, scope);
    } else if (value != nullptr && value->kind == Kind::kTuple && value->children.size() == count) {
      set_from(context, variable, (*value)[i], scope);
    }
  }
  for (Variable& variable : assigned) {
    if (statement.declares) {
      variables.declare(std::move(variable));
    } else {
      variables.assign(std::move(variable));
    }
  }
}

}  // namespace prunelint
