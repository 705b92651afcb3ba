#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/remedies/remedies.h"
#include "analysis/remedies/spelling.h"
#include "analysis/windows/conditions.h"
#include "analysis/windows/constants.h"

namespace prunelint {
namespace {

using ast::Expr;

// Whether the column is a table's own, under whatever name.
bool is_bare(Graph& graph, const Column* column) {
  while (column != nullptr && column->owner->kind == Relation::Kind::kSelect) {
    column = column->value != nullptr ? resolve(graph, *column->value, *column->owner->scope).ref.column
                                      : column->input.column;
  }
  return column != nullptr && column->owner->kind == Relation::Kind::kScan;
}

struct Wrapped {
  const Expr* name = nullptr;
  bool formats = false;
  bool uses_variables = false;
};

Wrapped peel(const Expr& side, const Expr* wrapper) {
  Wrapped result;
  bool passed_wrapper = false;
  const Expr* expr = &side;
  for (; main_operand(*expr) < expr->children.size(); expr = expr->children[main_operand(*expr)]) {
    passed_wrapper = passed_wrapper || expr == wrapper;
    result.formats = result.formats || expr->calls(Builtin::kFormatTime) || expr->type == Type::kString;
    for (size_t i = 0; i < expr->children.size(); ++i) {
      if (i != main_operand(*expr) && (*expr)[i].traits.name) result.uses_variables = true;
    }
  }
  if (passed_wrapper && expr->kind == ast::Kind::kName) result.name = expr;
  return result;
}

}  // namespace

// The edit needs the table's own column, of a known type, under functions whose inverse is exact, and
// constants on the other side.
Remedy unwrap(Context& context, const Judgement& judgement, std::string_view column) {
  using Aim = remedy::ReplaceTest::Aim;
  const Aim aim = judgement.wrapper->calls(Builtin::kCoalesce) ? Aim::kUnwrapCoalesce : Aim::kUnwrap;
  Remedy result{remedy::ReplaceTest{aim}, std::string(column)};
  const Expr* test = judgement.test;
  if (test == nullptr || test->children.size() < 2) return result;
  Scope& scope = *judgement.scope;
  // `COALESCE(edited_at, raised_at) >= x` is there to pick old rows that were edited lately.
  const std::vector<const Column*> bases = lies_within(judgement.wrapper->source, test->source)
                                               ? base_columns(context.graph, *judgement.wrapper, scope)
                                               : std::vector<const Column*>();
  const auto other =
      std::ranges::find_if(bases, [column](const Column* base) { return !same_name(base->name, column); });
  if (bases.size() > 1 && other != bases.end() && judgement.wrapper->function.builtin != Builtin::kConstruct)
    return {remedy::KeepOtherTime{std::string((*other)->name)}, std::string(column)};
  Wrapped wrapped = peel((*test)[0], judgement.wrapper);
  if (wrapped.name == nullptr && test->kind == ast::Kind::kCompare)
    wrapped = peel((*test)[1], judgement.wrapper);
  if (wrapped.name == nullptr || test->compare > ast::Compare::kGe) return result;
  const Binding& binding = resolve(context.graph, *wrapped.name, scope);
  if (!binding.is_column() || !is_bare(context.graph, binding.ref.column)) return result;

  TrackedColumn subject = subject_for(context.graph, binding.ref);
  // TIMESTAMP functions take nothing else, whatever the declaration leaves open.
  Type& type = subject.carriers[0].type;
  if (type == Type::kUnknown && judgement.wrapper->kind == ast::Kind::kCall &&
      !judgement.wrapper->calls(Builtin::kConstruct)) {
    type = judgement.wrapper->function.family == Type::kTimestamp ? Type::kTimestamp : Type::kUnknown;
  }
  const ValueRange window = window_under(context, *test, scope, subject, Joins::kIgnore);
  const std::optional<ValueRange> typed =
      window.exact && !window.assumes_order_is_kept && type != Type::kUnknown ? retyped(window, type)
                                                                              : std::nullopt;
  const std::optional<Predicate> bare =
      typed ? spell(*typed, std::string(wrapped.name->source), context.lower_case) : std::nullopt;
  if (!bare) return result;
  result.bound = bound_from(*bare, *typed);

  const auto is_text = [&](const Expr* side) {
    return lies_within(wrapped.name->source, side->source) || side->kind == ast::Kind::kString;
  };
  const bool dropped_a_value =
      test->kind == ast::Kind::kInList && window.intervals.size() != test->children.size() - 1;
  const bool provable = (!wrapped.formats || std::ranges::all_of(test->children, is_text)) &&
                        !wrapped.uses_variables && !dropped_a_value;
  // A test that can never be true is a slip to point out, not to tidy away.
  const bool never_true = intersect(window, window).intervals.empty();
  if (!provable || never_true || holds_comment(test->source) || test->kind == ast::Kind::kInArray)
    return result;
  const std::vector<const Expr*> top_level = conjuncts(scope.where);
  const bool needs_parentheses =
      test->parenthesized || (bare->compound && std::ranges::find(top_level, test) == top_level.end());
  result.action = remedy::ReplaceTest{aim, test->source, needs_parentheses};
  typed->for_each_end([&result](const End& end) {
    if (end.point.sql.may_overflow) result.assumptions = {{Assumption::Kind::kNoEndOfCalendar}};
  });
  return result;
}

}  // namespace prunelint
