#include "analysis/remedies/windows.h"

#include <algorithm>
#include <utility>

#include "analysis/remedies/spelling.h"
#include "text/format.h"

namespace prunelint {
namespace {

Type column_type(const LoadContext& loading, const TargetWindow& target, const Window& source) {
  const Partitioning* partitions = loading.table.partitions();
  if (partitions != nullptr && same_name(partitions->column, target.column))
    return loading.table.partition_type();
  return target.window.type != Type::kUnknown ? target.window.type : source.type;
}

// The source's window as a delete can repeat it: to the instant, and on the same reading of the clock.
std::optional<Window> exactly(const LoadContext& loading, const TargetWindow& target, const Window& source) {
  bool whole = source.exact && !source.lenient && source.has_lower_bound();
  source.for_each_end([&](const End& end) {
    whole =
        whole && !end.rows_from && !end.point.sql.overshoots && !(source.staged && end.point.sql.reads_clock);
  });
  std::optional<Window> window = whole ? retyped(source, column_type(loading, target, source)) : std::nullopt;
  if (window) window->admits_null = false;
  return window;
}

// Replaces the one test that sets the faulty side of the target's window.
void replace_test(const LoadContext& loading, const TargetWindow& target, std::optional<Window> wanted,
                  GapSide side, Rewrite& rewrite) {
  std::vector<std::string_view> tests;
  bool sets_other_side = false;
  for (const Interval& interval : target.window.intervals) {
    const std::optional<End>& faulty = side == GapSide::kAfter ? interval.high : interval.low;
    const std::optional<End>& other = side == GapSide::kAfter ? interval.low : interval.high;
    if (faulty) tests.push_back(faulty->test);
    sets_other_side = sets_other_side || (faulty && other && other->test.data() == faulty->test.data());
  }
  // With no upper bound to change, the lower one's test takes both.
  if (tests.empty() && target.window.intervals.size() == 1) {
    tests.push_back(target.window.test());
    sets_other_side = true;
  }
  if (!wanted) return;
  if (!sets_other_side && wanted->intervals.size() == 1)
    (side == GapSide::kAfter ? wanted->intervals[0].low : wanted->intervals[0].high).reset();
  const bool lower_case = loading.context.lower_case;
  const std::optional<Predicate> predicate = spell(*wanted, target.column_sql, lower_case);
  if (!predicate) return;
  rewrite.predicate = predicate->sql;
  rewrite.basis = basis_of(*wanted);
  const auto is_first = [&tests](std::string_view test) { return test.data() == tests[0].data(); };
  if (tests.empty() || !std::ranges::all_of(tests, is_first) || holds_comment(tests[0]) || !target.rewritable)
    return;
  if (!means_the_same(loading.context, *wanted, target.variables_version, loading.table, target.scope)) return;
  rewrite.safety = Safety::kUnsafe;
  const bool parenthesized = tests[0].starts_with('(') && tests[0].ends_with(')');
  rewrite.edits = {{tests[0], parenthesized ? "(" + predicate->sql + ")" : predicate->sql}};
}

}  // namespace

Rewrite widen_to_source(const LoadContext& loading, const TargetWindow& bound, const Window& source, GapSide side) {
  Rewrite rewrite;
  const Partitioning* partitions = loading.table.partitions();
  const bool on_partitions = partitions != nullptr && same_name(partitions->column, bound.column);
  Type type = column_type(loading, bound, source);
  if (type == Type::kUnknown) type = common_type(bound.window, source);
  std::optional<Window> wider = rounded_outward(source, on_partitions ? *partitions : Partitioning(), type);
  if (wider) wider->admits_null = false;
  if (wider) wider->united = source.united;
  if (wider) wider->route = source.route;
  replace_test(loading, bound, std::move(wider), side, rewrite);
  rewrite.advice = rewrite.predicate.empty()
                       ? "make the bound cover the source's whole window, or narrow the source to the bound"
                       : formatted("widen the bound to `{}`, or narrow the source", rewrite.predicate);
  rewrite.condition = "the source's window is the one intended; rows that are doubled already stay so";
  return rewrite;
}

Rewrite align_with_source(const LoadContext& loading, const TargetWindow& erased, const Window& source,
                          GapSide side) {
  Rewrite rewrite;
  replace_test(loading, erased, erased.window.observed ? std::nullopt : exactly(loading, erased, source), side,
               rewrite);
  rewrite.advice =
      rewrite.predicate.empty()
          ? "delete exactly the window that the source loads; one variable for both keeps them equal"
          : formatted("delete exactly what the source loads: `{}`", rewrite.predicate);
  rewrite.condition = "the source's window is the one intended";
  return rewrite;
}

Rewrite bound_clause(const LoadContext& loading, const TargetWindow& target, const Window& source,
                     std::string_view clause_head) {
  Rewrite rewrite;
  rewrite.advice =
      "give NOT MATCHED BY SOURCE the source's own window; one variable for both keeps them equal";
  rewrite.condition = "rows outside the source's window are meant to stay";
  const std::optional<Window> window = exactly(loading, target, source);
  const std::optional<Predicate> predicate =
      window ? spell(*window, target.column_sql, loading.context.lower_case) : std::nullopt;
  if (!predicate) return rewrite;
  rewrite.predicate = predicate->sql;
  rewrite.basis = basis_of(*window);
  rewrite.advice = formatted("add `AND {}` to NOT MATCHED BY SOURCE", predicate->sql);
  if (!means_the_same(loading.context, *window, target.variables_version, loading.table, target.scope))
    return rewrite;
  rewrite.safety = Safety::kUnsafe;
  rewrite.edits = {
      {clause_head.substr(clause_head.size()), keyword(" AND ", loading.context.lower_case) + predicate->sql}};
  return rewrite;
}

Rewrite start_on_a_partition(Grain grain) {
  Rewrite rewrite;
  const std::string_view function = grain > Grain::kDay ? "DATE_TRUNC" : "TIMESTAMP_TRUNC";
  rewrite.advice = formatted("start the source's window where a partition starts, with `{}(<start>, {})`",
                             function, grain_name(grain));
  return rewrite;
}

}  // namespace prunelint
