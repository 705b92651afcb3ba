#include <algorithm>
#include <array>

#include "analysis/names/lineage.h"
#include "analysis/names/types.h"
#include "analysis/pruning/judges.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

struct Row {
  std::string_view wrapper;
  Type column;
  Verdict verdict;
};

// The list is closed: a wrapper that has no row for the column's type does not prune.
constexpr std::array kRows = [] {
  constexpr Type kDate = Type::kDate;
  constexpr Type kTimestamp = Type::kTimestamp;
  constexpr Type kDatetime = Type::kDatetime;
  constexpr Verdict kPrunes = Verdict::kPruned;
  constexpr Verdict kDisputed = Verdict::kUnknown;
  return std::to_array<Row>({
      {"DATE", kTimestamp, kPrunes},
      {"DATE with zone", kTimestamp, kPrunes},
      {"DATE", kDatetime, kPrunes},
      {"DATE", kDate, kPrunes},
      {"CAST AS DATE", kTimestamp, kPrunes},
      {"CAST AS DATE", kDatetime, kPrunes},
      {"CAST AS DATE", kDate, kPrunes},
      {"EXTRACT DATE", kTimestamp, kPrunes},
      {"EXTRACT DATE with zone", kTimestamp, kPrunes},
      {"EXTRACT DATE", kDatetime, kDisputed},
      {"EXTRACT YEAR", kDate, kPrunes},
      {"EXTRACT YEAR", kTimestamp, kPrunes},
      {"EXTRACT YEAR with zone", kTimestamp, kDisputed},
      {"DATE_ADD", kDate, kPrunes},
      {"DATE_SUB", kDate, kPrunes},
      {"DATE_DIFF", kDate, kPrunes},
      {"DATE_TRUNC", kDate, kPrunes},
      {"TIMESTAMP_ADD", kTimestamp, kPrunes},
      {"TIMESTAMP_SUB", kTimestamp, kPrunes},
      {"TIMESTAMP_DIFF", kTimestamp, kPrunes},
      {"TIMESTAMP_TRUNC", kTimestamp, kPrunes},
      {"TIMESTAMP_TRUNC with zone", kTimestamp, kDisputed},
      {"TIMESTAMP_TRUNC", kDatetime, kPrunes},
      {"DATETIME_DIFF", kDatetime, kPrunes},
      // On a TIMESTAMP these are other names for the TIMESTAMP functions, but have not been measured.
      {"DATE_ADD", kTimestamp, kDisputed},
      {"DATE_SUB", kTimestamp, kDisputed},
      {"DATE_DIFF", kTimestamp, kDisputed},
      {"DATE_TRUNC", kTimestamp, kDisputed},
      {"FORMAT_TIMESTAMP of the day", kTimestamp, kPrunes},
      {"FORMAT_TIMESTAMP of the day with zone", kTimestamp, kDisputed},
      {"TIMESTAMP", kDate, kPrunes},
      {"TIMESTAMP with zone", kDate, kDisputed},
      {"CAST AS TIMESTAMP", kDate, kPrunes},
      {"TIMESTAMP", kDatetime, kDisputed},
      {"CAST AS TIMESTAMP", kDatetime, kDisputed},
      {"CAST AS TIMESTAMP", kTimestamp, kDisputed},
      {"CAST AS DATETIME", kTimestamp, kDisputed},
      {"CAST AS DATETIME", kDatetime, kDisputed},
      {"UNIX_DATE", kDate, kDisputed},
  });
}();

// The wrapper's name in the table above.
std::string wrapper_name(const Layer& layer) {
  const Expr& expr = *layer.expr;
  if (expr.safe) return {};
  if (expr.kind == Kind::kCast) return "CAST AS " + std::string(type_name(expr.type));
  std::string name = upper_case(expr.text);
  size_t plain_arity = 1;
  if (expr.kind == Kind::kExtract) {
    name.insert(0, "EXTRACT ");
  } else if (expr.calls(Builtin::kFormatTime)) {
    const std::string_view format = expr[0].kind == Kind::kString ? expr[0].text : "";
    if (format == "%F" || format == "%Y-%m-%d" || format == "%Y%m%d") name += " of the day";
    plain_arity = 2;
  } else if (expr.calls(Builtin::kDifference)) {
    plain_arity = 3;
  } else if (expr.kind != Kind::kCall || (layer.operand != 0)) {
    return {};
  } else if (!expr.calls(Builtin::kConstruct)) {
    plain_arity = 2;
  }
  return expr.children.size() > plain_arity ? name + " with zone" : name;
}

Verdict verdict_for(const Layer& layer, Type type) {
  const std::string name = wrapper_name(layer);
  const auto* row = std::ranges::find_if(
      kRows, [&](const Row& each) { return each.column == type && each.wrapper == name; });
  return row == kRows.end() ? Verdict::kFull : row->verdict;
}

Verdict verdict_of_arguments(Graph& graph, const Layer& layer, const TrackedColumn& subject) {
  Dependence most = Dependence::kConstant;
  for (size_t i = 0; i < layer.expr->children.size(); ++i) {
    if (i != layer.operand)
      most = std::max(most, dependence_of(graph, (*layer.expr)[i], *layer.scope, subject.source));
  }
  if (most == Dependence::kConstant) return Verdict::kPruned;
  return most == Dependence::kUnsure ? Verdict::kUnknown : Verdict::kFull;
}

// Shard names are matched one by one, so any built-in function of the suffix will do.
Verdict verdict_on_suffix(Graph& graph, const Expr& wrapper) {
  if (wrapper.kind != Kind::kCall) return Verdict::kPruned;
  if (graph.script.is_javascript(wrapper.text)) return Verdict::kFull;
  return wrapper.calls(Builtin::kUserDefined) || graph.script.is_function(wrapper.text) ? Verdict::kUnknown
                                                                                        : Verdict::kPruned;
}

bool is_about_time(const Expr& wrapper) {
  if (wrapper.kind == Kind::kCall) return is_time_function(wrapper.function.builtin);
  if (wrapper.kind == Kind::kCast) return is_temporal(wrapper.type);
  return wrapper.kind == Kind::kExtract || std::ranges::any_of(wrapper.children, [](const Expr* child) {
           return child->kind == Kind::kInterval;
         });
}

Type type_after(const Expr& wrapper, Type type) {
  if (wrapper.kind == Kind::kCall) return result_type(wrapper, type);
  return wrapper.kind == Kind::kExtract ? type_named(wrapper.text) : wrapper.type;
}

// Two wrappers that each prune need not prune when nested. This is the only nesting that was measured.
bool is_confirmed_nesting(const WrappedColumn& carrier) {
  return carrier.layers.size() == 2 && carrier.type == Type::kTimestamp &&
         same_name(carrier.layers[0].expr->text, "DATE") && carrier.layers[0].expr->kind == Kind::kCall &&
         same_name(carrier.layers[1].expr->text, "DATE_TRUNC");
}

}  // namespace

Wrapping judge_wrapping(Graph& graph, const WrappedColumn& carrier, const TrackedColumn& subject) {
  Wrapping result;
  Type type = carrier.type;
  for (const Layer& layer : carrier.layers) {
    const Verdict own = subject.sharded ? verdict_on_suffix(graph, *layer.expr) : verdict_for(layer, type);
    const Verdict verdict =
        own == Verdict::kFull ? own : std::max(own, verdict_of_arguments(graph, layer, subject));
    if (verdict > result.verdict || result.verdict == Verdict::kPruned) result.wrapper = layer.expr;
    result.verdict = std::max(result.verdict, verdict);
    result.about_time = result.about_time || is_about_time(*layer.expr);
    type = type_after(*layer.expr, type);
  }
  if (carrier.layers.size() > 1 && !subject.sharded && !is_confirmed_nesting(carrier)) {
    result.verdict = std::max(result.verdict, Verdict::kUnknown);
  }
  return result;
}

}  // namespace prunelint
