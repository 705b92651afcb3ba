#include "analysis/script/excuses.h"

#include <algorithm>

#include "analysis/names/binder.h"
#include "analysis/names/hints.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/judges.h"
#include "analysis/pruning/merge.h"
#include "analysis/windows/conditions.h"
#include "analysis/windows/constants.h"
#include "catalog/view.h"

namespace prunelint {
namespace {

bool gives_no_rows(Context& context, const Relation& rows) {
  for (const Relation* each = &rows; each != nullptr;) {
    context.graph.spend();
    if (each->limited && each->query->limit->text == "0") return true;
    if (each->select == nullptr) {
      each = each->operands.size() == 1 ? each->operands[0] : nullptr;
      continue;
    }
    if (each->scope->where != nullptr &&
        judge_condition(context, each->scope->where, *each->scope, {}).verdict == Verdict::kNotRead)
      return true;
    each = each->scope->sources.size() == 1 ? each->scope->sources[0]->relation : nullptr;
  }
  return false;
}

// It takes everything up to a moment on the clock, and nothing picks a start.
bool drops_old_rows(Context& context, Scope& scope) {
  bool has_end = false;
  for (const ast::Expr* test : conjuncts(scope.where)) {
    if (test->kind == ast::Kind::kBetween) return false;
    if (test->kind != ast::Kind::kCompare || test->compare < ast::Compare::kLt ||
        test->compare > ast::Compare::kGe)
      continue;
    for (size_t side = 0; side < 2; ++side) {
      const std::optional<Point> value = bound_value(context, (*test)[side], scope, Type::kUnknown);
      if (value && (test->compare <= ast::Compare::kLe) != (side == 1)) return false;
      has_end = has_end || (value && value->anchored_on(Anchor::Kind::kClock));
    }
  }
  return has_end;
}

}  // namespace

Excuse excuse_for_target(Context& context, const Relation& statement, const StatementFacts& facts,
                         bool is_generated) {
  const Read& target = facts.reads[0];
  if (target.layout->has_size()) return Excuse::kNone;
  if (facts.kind == StatementKind::kDelete && context.graph.subqueries.empty() &&
      drops_old_rows(context, *statement.scope))
    return Excuse::kRetention;
  if (statement.merge == nullptr) return Excuse::kNone;
  if (gives_no_rows(context, *statement.scope->sources[1]->relation)) return Excuse::kEmptyBatch;
  const std::vector<std::string>& key = facts.load->key;
  // A match on a day alone is also a way to skip days, unless the source has one row for each.
  const bool is_whole_key =
      is_generated || facts.load->grain.size() == key.size() ||
      (!target.layout->layout_known() && has_clause(*statement.merge, ast::MergeClause::When::kMatched));
  return !key.empty() && is_whole_key &&
                 std::ranges::all_of(key,
                                     [](const std::string& name) { return hints_at(Hint::kPeriod, name); })
             ? Excuse::kTiny
             : Excuse::kNone;
}

Excuse excuse_for_source(Context& context, const Read& read) {
  const auto is_of_change = [&read](const std::string& column) {
    return !column.empty() && (same_name(read.layout->changed_at, column) || hints_at(Hint::kChange, column));
  };
  if ((read.cause == Cause::kNoBound || read.cause == Cause::kVacuous) &&
      (is_of_change(read.other_time_filter) || is_of_change(read.other_time_base)) &&
      !is_of_change(read.column))
    return Excuse::kChangeFeed;
  if (read.layout->has_size()) return Excuse::kNone;
  if (read.layout->is_seed) return Excuse::kTiny;
  const std::shared_ptr<const View> built = read.layout->built_by ? read.layout->built_by() : nullptr;
  if (built == nullptr || built->query() == nullptr) return Excuse::kNone;
  Context own(context.graph.script, {});
  return Binder(own.graph).bind_result(*built->query()).reads_tables ? Excuse::kNone : Excuse::kTiny;
}

}  // namespace prunelint
