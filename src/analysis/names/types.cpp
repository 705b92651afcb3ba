#include "analysis/names/types.h"

#include <algorithm>
#include "analysis/names/columns.h"
#include "analysis/names/resolve.h"
#include "syntax/parser.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

// Of two types that BigQuery can bring together, the one that holds both.
Type wider(Type a, Type b) {
  return a == Type::kUnknown || (a == Type::kDate && b == Type::kDatetime) ? b : a;
}

// A bare string takes the type of what it stands beside.
bool is_bare_string(const Expr& value) { return value.kind == Kind::kString && value.type == Type::kUnknown; }

Type common_supertype(Graph& graph, ast::List<const Expr*> values, Scope& scope) {
  Type type = Type::kUnknown;
  for (const Expr* value : values) {
    if (!is_bare_string(*value) && (type == Type::kUnknown || type == Type::kDate))
      type = wider(type, type_of(graph, *value, scope));
  }
  return type;
}

Type common_supertype(Graph& graph, const std::vector<Column*>& branches) {
  const auto is_literal = [](const Column* branch) {
    return branch != nullptr && branch->value != nullptr && is_bare_string(*branch->value);
  };
  Type type = std::ranges::all_of(branches, is_literal) ? Type::kString : Type::kUnknown;
  for (Column* branch : branches) {
    if (branch != nullptr && !is_literal(branch)) type = wider(type, type_of(graph, *branch));
  }
  return type;
}

Type call_type(Graph& graph, const Expr& call, Scope& scope) {
  const ast::List<const Expr*> arguments = call.children.first(call.arity);
  if (arguments.empty())
    return call.function.builtin == Builtin::kCount ? Type::kInt64 : call.function.family;
  switch (call.function.builtin) {
    case Builtin::kMin:
    case Builtin::kMax:
    case Builtin::kAnyValue: return type_of(graph, call[0], scope);
    case Builtin::kCoalesce:
    case Builtin::kLeastOrGreatest: return common_supertype(graph, arguments, scope);
    case Builtin::kIf: return common_supertype(graph, arguments.subspan(1), scope);
    case Builtin::kAdd:
    case Builtin::kSubtract:
    case Builtin::kTruncate: return result_type(call, type_of(graph, call[0], scope));
    default: return result_type(call, Type::kUnknown);
  }
}

Type arithmetic_type(Graph& graph, const Expr& chain, Scope& scope) {
  if (chain[1].op == ast::Operator::kConcat) return Type::kString;
  // A quotient is a FLOAT64 or a NUMERIC.
  if (chain[1].op == ast::Operator::kOther && first_token(between(chain[0].source, chain[1].source)) == "/")
    return Type::kOther;
  const Type first = type_of(graph, chain[0], scope);
  if (chain[1].op != ast::Operator::kPlus && chain[1].op != ast::Operator::kMinus) return Type::kUnknown;
  const Type second = type_of(graph, chain[1], scope);
  if (is_temporal(second)) return first == Type::kInt64 ? second : Type::kUnknown;
  return first == Type::kDate && chain[1].kind == Kind::kInterval ? Type::kDatetime : first;
}

}  // namespace

Type result_type(const Expr& call, Type argument) {
  const Type family = call.function.family;
  switch (call.function.builtin) {
    // BigQuery lets DATE_ADD take a TIMESTAMP, and vice versa, so the name does not tell the type.
    case Builtin::kAdd:
    case Builtin::kSubtract:
    case Builtin::kTruncate:
      if (argument == Type::kDate && family != Type::kDate) return Type::kDatetime;
      if (argument == Type::kString) return family;
      return is_temporal(argument) ? argument : Type::kUnknown;
    case Builtin::kDifference:
    case Builtin::kToUnix:
    case Builtin::kCount: return Type::kInt64;
    case Builtin::kFormatTime:
    case Builtin::kConcat:
    case Builtin::kFormat: return Type::kString;
    case Builtin::kGenerateDates: return Type::kOther;
    default: return family;
  }
}

Type type_of(Graph& graph, const Expr& expr, Scope& scope) {
  const Descent descent(graph);
  switch (expr.kind) {
    case Kind::kInteger: return Type::kInt64;
    case Kind::kBool: return Type::kBool;
    case Kind::kString: return expr.type == Type::kUnknown ? Type::kString : expr.type;
    case Kind::kCast: return expr.type;
    case Kind::kArray:
    case Kind::kArrayQuery:
    case Kind::kTuple: return Type::kOther;
    case Kind::kExtract:
      return same_name(expr.text, "DATE") || same_name(expr.text, "DATETIME") ? type_named(expr.text)
                                                                              : Type::kOther;
    case Kind::kCall: return call_type(graph, expr, scope);
    case Kind::kCase: return common_supertype(graph, expr.children.first(expr.arity), scope);
    case Kind::kNegate: return type_of(graph, expr[0], scope);
    case Kind::kArithmetic: return arithmetic_type(graph, expr, scope);
    case Kind::kParameter:
      if (graph.script.has_own_parameters) return Type::kUnknown;
      if (same_name(expr.text, "@run_date")) return Type::kDate;
      return same_name(expr.text, "@run_time") ? Type::kTimestamp : Type::kUnknown;
    case Kind::kScalarQuery: {
      Column* column = only_column(graph, expr);
      return column == nullptr ? Type::kUnknown : type_of(graph, *column);
    }
    case Kind::kName: {
      const Binding& binding = resolve(graph, expr, scope);
      if (binding.may_be_hidden) return Type::kUnknown;
      if (binding.is_column()) return type_of(graph, *binding.ref.column);
      return binding.variable != nullptr && !binding.is_part ? binding.variable->value.type : Type::kUnknown;
    }
    default: return Type::kUnknown;
  }
}

Type type_of(Graph& graph, Column& column) {
  if (column.type) return *column.type;
  const Descent descent(graph);
  column.type = Type::kUnknown;
  if (column.value != nullptr) column.type = type_of(graph, *column.value, *column.owner->scope);
  if (column.input.column != nullptr) column.type = type_of(graph, *column.input.column);
  if (!column.branches.empty()) column.type = common_supertype(graph, column.branches);
  return *column.type;
}

Column* only_column(Graph& graph, const Expr& subquery) {
  const auto bound = graph.subqueries.find(subquery.query);
  const std::vector<Column*>* columns =
      bound == graph.subqueries.end() ? nullptr : ordered_columns(graph, *bound->second.relation);
  return columns != nullptr && columns->size() == 1 ? columns->front() : nullptr;
}

}  // namespace prunelint
