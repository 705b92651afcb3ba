#include "analysis/plan/picks.h"

#include "analysis/names/subject.h"
#include "text/ascii.h"

namespace prunelint::plan {
namespace {

using ast::Compare;

// How many ranks `rank HOW bound` keeps, counted from the first. It is 0 for any other test.
int64_t ranks_kept(Compare how, const Term& bound) {
  if (bound.expr == nullptr || bound.expr->kind != ast::Kind::kInteger) return 0;
  if (how == Compare::kEq) return 1;
  return how == Compare::kLe || how == Compare::kLt
             ? parse_integer(bound.expr->text).value_or(1) - (how == Compare::kLt ? 1 : 0)
             : 0;
}

bool pick_by(const Term& ranked, Compare how, const Term& other) {
  if (ranked.kind == Term::Kind::kMerged)
    return std::ranges::all_of(ranked.inputs,
                               [&](const Term* branch) { return pick_by(*branch, how, other); });
  const Analytic* window =
      ranked.kind == Term::Kind::kAnalytic && ranked.origin != nullptr ? ranked.origin->window() : nullptr;
  if (window == nullptr) return false;
  TopPerGroup top{*window};
  const Builtin function = ranked.expr->function.builtin;
  if (function == Builtin::kRowNumber || function == Builtin::kRank) {
    if (ranks_kept(how, other) < 1) return false;
    top.keeps_ties = function == Builtin::kRank;
    top.keeps_several = ranks_kept(how, other) > 1;
  } else {
    const bool is_extreme = (function == Builtin::kMax || function == Builtin::kMin) && window->order.empty();
    if (!is_extreme || how != Compare::kEq || ranked.inputs != Terms{&other}) return false;
    top.window.order = {{&other, ranked.expr->children[0], ranked.scope}};
    top.window.descends = function == Builtin::kMax;
    top.keeps_ties = true;
  }
  ranked.origin->op = std::move(top);
  return true;
}

}  // namespace

bool apply_pick(const Test& test) {
  if (!test.comparison) return false;
  const auto& [left, how, right] = *test.comparison;
  return pick_by(*left.term, how, *right.term) || pick_by(*right.term, flipped(how), *left.term);
}

}  // namespace prunelint::plan
