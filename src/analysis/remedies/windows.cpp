#include <algorithm>
#include <utility>

#include "analysis/remedies/remedies.h"
#include "analysis/remedies/spelling.h"

namespace prunelint {
namespace {

using Aim = remedy::ReplaceTest::Aim;

Type column_type(const LoadContext& loading, const TargetWindow& target, const ValueRange& source) {
  const Partitioning* partitions = loading.table.partitions();
  if (partitions != nullptr && same_name(partitions->column, target.column))
    return loading.table.partition_type();
  return target.window.type != Type::kUnknown ? target.window.type : source.type;
}

// A constant admits NULL only in that a parameter may be left out.
bool may_lack_date(const ValueRange& source) {
  return source.admits_null && (source.filtered || !source.is_set_by_run);
}

// The source's window as a delete can repeat it: to the instant, and on the same reading of the clock.
std::optional<ValueRange> exactly(const LoadContext& loading, const TargetWindow& target,
                                  const ValueRange& source) {
  bool whole =
      source.exact && !source.assumes_order_is_kept && source.has_lower_bound() && !may_lack_date(source);
  source.for_each_end([&](const End& end) {
    whole =
        whole && !end.rows_from && !end.point.sql.overshoots && !(source.staged && end.point.sql.reads_clock);
  });
  std::optional<ValueRange> window =
      whole ? retyped(source, column_type(loading, target, source)) : std::nullopt;
  if (window) window->admits_null = false;
  return window;
}

bool is_present(const Point& point) {
  return point.anchored_on(Anchor::Kind::kClock) && std::ranges::none_of(point.steps, [](const Step& step) {
           return !step.zone.empty() || step.amount < 0;
         });
}

// Whether the bound covers the source once its faulty side is mended. No row is taken to be dated in the
// future.
bool would_cover(ValueRange bound, const ValueRange& source, GapSide side) {
  for (Interval& interval : bound.intervals) {
    const bool is_one_test =
        interval.low && interval.high && interval.low->test.data() == interval.high->test.data();
    if (side != GapSide::kAfter || is_one_test) interval.low.reset();
    if (side == GapSide::kAfter || is_one_test || (interval.high && is_present(interval.high->point)))
      interval.high.reset();
  }
  return !may_lack_date(source) && contains(bound, source);
}

// Replaces the one test that sets the faulty side of the target's window. The edit needs that test to be a
// conjunct of its own, and each name in the source's window to have the same value there.
Remedy replace_test(const LoadContext& loading, const TargetWindow& target, std::optional<ValueRange> wanted,
                    GapSide side, Aim aim) {
  const bool widens = aim == Aim::kWidenMatch;
  Remedy result{remedy::ReplaceTest{aim}, target.column_sql};
  result.assumptions = {
      {widens ? Assumption::Kind::kDuplicatesStay : Assumption::Kind::kSourceWindowIsMeant}};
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
  if (!wanted) return result;
  const bool lacks_other_side = !widens && side == GapSide::kBefore &&
                                std::ranges::none_of(target.window.intervals, [](const Interval& each) {
                                  return each.high.has_value();
                                });
  if (!sets_other_side && !lacks_other_side && wanted->intervals.size() == 1)
    (side == GapSide::kAfter ? wanted->intervals[0].low : wanted->intervals[0].high).reset();
  const std::optional<Predicate> predicate = spell(*wanted, target.column_sql, loading.context.lower_case);
  if (!predicate) return result;
  result.bound = bound_from(*predicate, *wanted);
  std::ranges::copy(assumptions_of_copy(loading.context.graph, *wanted, loading.table, target.scope),
                    std::back_inserter(result.assumptions));
  const auto is_first = [&tests](std::string_view test) { return test.data() == tests[0].data(); };
  if (!tests.empty() && std::ranges::all_of(tests, is_first) && !holds_comment(tests[0]) &&
      target.rewritable &&
      means_the_same(loading.context, *wanted, target.variables_version, loading.table, target.scope))
    result.action = remedy::ReplaceTest{aim, tests[0], tests[0].starts_with('(') && tests[0].ends_with(')')};
  return result;
}

}  // namespace

Remedy widen_to_source(const LoadContext& loading, const TargetWindow& bound, const ValueRange& source,
                       GapSide side) {
  const Partitioning* partitions = loading.table.partitions();
  const bool on_partitions = partitions != nullptr && same_name(partitions->column, bound.column);
  Type type = column_type(loading, bound, source);
  if (type == Type::kUnknown) type = common_type(bound.window, source);
  std::optional<ValueRange> wider =
      rounded_outward(source, on_partitions ? *partitions : Partitioning(), type);
  if (!would_cover(bound.window, source, side)) wider.reset();
  if (wider) wider->admits_null = false;
  if (wider) wider->united = source.united;
  if (wider) wider->route = source.route;
  return replace_test(loading, bound, std::move(wider), side, Aim::kWidenMatch);
}

Remedy align_with_source(const LoadContext& loading, const TargetWindow& erased, const ValueRange& source,
                         GapSide side) {
  return replace_test(loading, erased,
                      erased.window.is_from_batch || !would_cover(erased.window, source, side)
                          ? std::nullopt
                          : exactly(loading, erased, source),
                      side, Aim::kAlignDelete);
}

Remedy bound_clause(const LoadContext& loading, const TargetWindow& target, const ValueRange& source,
                    std::string_view clause_head) {
  Remedy result{remedy::BoundClause{}, target.column_sql, {}, {{Assumption::Kind::kOlderRowsStay}}};
  const std::optional<ValueRange> window = exactly(loading, target, source);
  const std::optional<Predicate> predicate =
      window ? spell(*window, target.column_sql, loading.context.lower_case) : std::nullopt;
  if (!predicate) return result;
  result.bound = bound_from(*predicate, *window);
  std::ranges::copy(assumptions_of_copy(loading.context.graph, *window, loading.table, target.scope),
                    std::back_inserter(result.assumptions));
  if (means_the_same(loading.context, *window, target.variables_version, loading.table, target.scope))
    result.action = remedy::BoundClause{clause_head};
  return result;
}

}  // namespace prunelint
