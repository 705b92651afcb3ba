#include "analysis/names/subject.h"

#include <algorithm>

#include "analysis/names/resolve.h"
#include "analysis/names/types.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;

constexpr size_t kFewOperands = 12;

bool has_templated_name(const Expr& expr) {
  if (!expr.traits.hole) return false;
  return (expr.kind == ast::Kind::kName && expr.path.size() > 1) ||
         std::ranges::any_of(expr.children, [](const Expr* child) { return has_templated_name(*child); });
}

bool has_plain_column(Graph& graph, const Expr& expr, Scope& scope) {
  if (!expr.traits.name) return false;
  if (expr.kind == ast::Kind::kName)
    return !expr.traits.hole && resolve(graph, expr, scope).variable == nullptr;
  return std::ranges::any_of(expr.children,
                             [&](const Expr* child) { return has_plain_column(graph, *child, scope); });
}

}  // namespace

TrackedColumn subject_for(Graph& graph, const ColumnRef& ref) {
  return {ref.source, {{ref, type_of(graph, *ref.column), {}}}};
}

std::optional<WrappedColumn> trace(Graph& graph, const Expr& expr, Scope& scope,
                                   const TrackedColumn& subject) {
  if (!expr.traits.name) return std::nullopt;
  graph.spend();
  if (expr.kind == ast::Kind::kName) {
    const Binding& binding = resolve(graph, expr, scope);
    graph.spend(subject.carriers.size() / 8);
    const auto found = std::ranges::find(subject.carriers, binding.ref, &WrappedColumn::ref);
    return binding.is_part || found == subject.carriers.end() ? std::nullopt : std::optional(*found);
  }
  if (expr.kind == ast::Kind::kCall && (is_aggregate(expr.function.builtin) || expr.over != nullptr))
    return std::nullopt;
  for (size_t i = 0; i < expr.children.size(); ++i) {
    if (std::optional<WrappedColumn> carrier = trace(graph, expr[i], scope, subject)) {
      carrier->layers.push_back({&expr, i, &scope});
      return carrier;
    }
  }
  return std::nullopt;
}

std::vector<const Expr*> JunctionIndex::operands_about(Graph& graph, const Expr& junction, Scope& scope,
                                                       const TrackedColumn& subject) {
  if (junction.children.size() <= kFewOperands) return {junction.children.begin(), junction.children.end()};
  const auto [found, is_new] = entries_.try_emplace(&junction);
  Entry& entry = found->second;
  for (size_t i = 0; is_new && i < junction.children.size(); ++i) {
    std::vector<ColumnRef> columns;
    collect_columns(graph, junction[i], scope, columns);
    for (const ColumnRef& column : columns) entry.by_column[column.column].push_back(i);
    if (columns.empty() || junction[i].traits.hole || junction[i].traits.query)
      entry.about_anything.push_back(i);
  }
  std::vector<size_t> positions = entry.about_anything;
  for (const WrappedColumn& carrier : subject.carriers) {
    const std::vector<size_t>& own = entry.by_column[carrier.ref.column];
    positions.insert(positions.end(), own.begin(), own.end());
  }
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  graph.spend(positions.size());
  std::vector<const Expr*> operands;
  operands.reserve(positions.size());
  for (const size_t position : positions) operands.push_back(junction.children[position]);
  return operands;
}

bool hole_hides_test(Graph& graph, const Expr& test, Scope& scope) {
  return test.traits.hole && (has_templated_name(test) || !has_plain_column(graph, test, scope));
}

Compare flipped(Compare compare) {
  switch (compare) {
    case Compare::kLt: return Compare::kGt;
    case Compare::kLe: return Compare::kGe;
    case Compare::kGt: return Compare::kLt;
    case Compare::kGe: return Compare::kLe;
    default: return compare;
  }
}

Compare negation(Compare compare) {
  switch (compare) {
    case Compare::kEq: return Compare::kNe;
    case Compare::kNe: return Compare::kEq;
    case Compare::kLt: return Compare::kGe;
    case Compare::kLe: return Compare::kGt;
    case Compare::kGt: return Compare::kLe;
    case Compare::kGe: return Compare::kLt;
    case Compare::kNotDistinct: return Compare::kDistinct;
    default: return Compare::kNotDistinct;
  }
}

}  // namespace prunelint
