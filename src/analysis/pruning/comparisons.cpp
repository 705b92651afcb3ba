#include <algorithm>
#include <tuple>

#include "analysis/names/hints.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/judges.h"
#include "analysis/windows/constants.h"
#include "analysis/windows/flow.h"
#include "syntax/statement.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;
using ast::Kind;

constexpr int kLastYear = 9999;

class TestJudge {
 public:
  TestJudge(Context& context, const Expr& test, Scope& scope, const TrackedColumn& subject, bool negated)
      : context_(context),
        graph_(context.graph),
        test_(test),
        scope_(scope),
        subject_(subject),
        negated_(negated) {}

  Judgement run() {
    const bool negated = negated_ != test_.negated;
    if (test_.kind == Kind::kCompare)
      return compare(test_[0], negated ? negation(test_.compare) : test_.compare, test_[1]);
    if (test_.kind == Kind::kBetween) {
      const Judgement low = compare(test_[0], negated ? Compare::kLt : Compare::kGe, test_[1]);
      const Judgement high = compare(test_[0], negated ? Compare::kGt : Compare::kLe, test_[2]);
      return negated ? worse(low, high) : both(low, high);
    }
    const bool is_operator =
        test_.kind >= Kind::kInList && test_.kind <= Kind::kLike && test_.kind != Kind::kIsBool;
    const std::optional<WrappedColumn> carrier =
        trace(graph_, is_operator ? test_[0] : test_, scope_, subject_);
    if (!carrier || test_.kind == Kind::kName) return {};
    if (test_.kind == Kind::kIsNull) return negated ? vacuous(*carrier) : null_test(*carrier);
    if (!is_operator)
      return is_switched() || tests_form_of_shard() ? undecided(evidence::kUnmeasured, test_.source)
                                                    : bound(*carrier);
    if (test_.kind == Kind::kInQuery)
      return negated ? Judgement() : against_data(*carrier, Cause::kSubquery, test_);
    Judgement result = not_read(evidence::kNoRows);
    for (const Expr* value : test_.children.subspan(1)) {
      result = worse(result, against(*carrier, negated ? Compare::kNe : Compare::kEq, *value));
    }
    return result;
  }

 private:
  Judgement at(Verdict verdict, Cause cause, const Evidence& evidence, Acceptance accepted) const {
    Judgement result{verdict, cause, &evidence, accepted, test_.source, &test_, &scope_};
    result.negated = negated_;
    return result;
  }

  // The planner may fold an IF or a CASE whose selectors are constants, and keep one of its branches.
  bool is_switched() const {
    if (test_.kind != Kind::kCase && !test_.calls(Builtin::kIf)) return false;
    return std::ranges::all_of(
        test_.kind == Kind::kCase ? test_.children.subspan(test_.arity) : test_.children.first(1),
        [this](const Expr* selector) {
          return dependence_of(graph_, *selector, scope_) <= Dependence::kUnsure;
        });
  }

  Judgement wrapped(Judgement result, const Wrapping& wrapping) const {
    if (wrapping.wrapper == nullptr || (subject_.sharded && wrapping.verdict == Verdict::kPruned))
      return result;
    // A tuple is how a key is spelled, not a function of the column.
    if (wrapping.wrapper->kind == Kind::kTuple && result.cause == Cause::kSubquery) return result;
    result.cause = Cause::kWrapped;
    result.wrapper = wrapping.wrapper;
    result.wrapper_prunes = wrapping.verdict == Verdict::kPruned;
    result.time_wrapper = wrapping.about_time;
    return result;
  }

  // Judges a comparison of the column with a constant that excludes some values.
  Judgement bound(const WrappedColumn& carrier,
                  const Evidence& bare_evidence = evidence::kConstantBound) const {
    const Wrapping wrapping = judge_wrapping(graph_, carrier, subject_);
    if (wrapping.verdict == Verdict::kFull) {
      return wrapped(at(Verdict::kFull, Cause::kWrapped, evidence::kBlockingWrapper, Acceptance::kRefused),
                     wrapping);
    }
    if (wrapping.verdict == Verdict::kUnknown) {
      if (subject_.sharded) return undecided(evidence::kUnmeasured, test_.source);
      return wrapped(at(Verdict::kUnknown, Cause::kWrapped, evidence::kDisputedWrapper, Acceptance::kUnsure),
                     wrapping);
    }
    const Evidence& reason = carrier.layers.empty() ? bare_evidence : evidence::kPruningWrapper;
    return wrapped(at(Verdict::kPruned, Cause::kNone, subject_.sharded ? evidence::kShardFilter : reason,
                      Acceptance::kAccepted),
                   wrapping);
  }

  Judgement vacuous(const WrappedColumn& carrier) const {
    const Judgement usable = bound(carrier);
    return at(Verdict::kFull, Cause::kVacuous, evidence::kVacuous, usable.accepted);
  }

  Judgement null_test(const WrappedColumn& carrier) const {
    // On the far side of an outer join, NULL is what a row without a partner gets.
    if (subject_.source != nullptr && subject_.source->null_extended) return {};
    Judgement result = bound(carrier, evidence::kNullPartition);
    if (result.prunes() && !carrier.layers.empty()) result = undecided(evidence::kUnmeasured, test_.source);
    result.null_test = true;
    return result;
  }

  Judgement against_data(const WrappedColumn& carrier, Cause cause, const Expr& value) const {
    const Wrapping wrapping = judge_wrapping(graph_, carrier, subject_);
    const bool blocked = wrapping.verdict == Verdict::kFull && wrapping.wrapper->kind != Kind::kTuple;
    Judgement result =
        at(Verdict::kFull, cause, cause == Cause::kSubquery ? evidence::kSubquery : evidence::kJoin,
           Acceptance::kRefused);
    if (subject_.clustered && !blocked)
      result = at(Verdict::kRuntime, cause, evidence::kClustered, Acceptance::kRefused);
    if (blocked) result.evidence = &evidence::kBlockingWrapper;
    result.value = &value;
    result = wrapped(result, wrapping);
    result.wrapper_prunes = !blocked;
    return result;
  }

  // The planner may push such a filter down, and then carry it across the join.
  bool is_filtered_elsewhere(const Expr& value) const {
    const Relation* read = subject_.source != nullptr ? subject_.source->relation : nullptr;
    if (read != nullptr && read->table != nullptr && read->table->facts->requires_partition_filter != true)
      return false;
    const std::vector<const Column*> bases = base_columns(graph_, value, scope_);
    const auto is_on_value = [&](const TimeFilter& filter) {
      const std::vector<const Column*> filtered = base_columns(graph_, *filter.column.column);
      return std::ranges::find_first_of(filtered, bases) != filtered.end() &&
             std::ranges::none_of(filter.window.intervals, [](const Interval& each) {
               return (each.low ? each.low : each.high)->point.sql.from_data;
             });
    };
    return std::ranges::any_of(graph_.selects, [&](const Relation* select) {
      return std::ranges::any_of(time_filters(context_, *select->scope), is_on_value);
    });
  }

  Judgement against_join(const WrappedColumn& carrier, Compare how, const Expr& value) const {
    Judgement result = against_data(carrier, Cause::kJoinOnly, value);
    if (how != Compare::kEq && how != Compare::kNotDistinct) return result;
    if (result.is_blocked_by_wrapper()) return result;
    const Binding& other = resolve(graph_, value, scope_);
    const bool literal_rows = other.ref.source != nullptr && !other.ref.source->relation->reads_tables;
    const ValueRange window = window_of(context_, value, scope_, Joins::kIgnore);
    bool constant = window.bounded() && !window.intervals.empty() && !window.staged && !literal_rows;
    window.for_each_end([&constant](const End& end) { constant = constant && !end.point.sql.from_data; });
    if (!constant && is_filtered_elsewhere(value)) result.accepted = Acceptance::kUnsure;
    if (!constant) return result;
    result.verdict = Verdict::kUnknown;
    result.evidence = &evidence::kBoundAcrossJoin;
    result.accepted = Acceptance::kUnsure;
    return result;
  }

  // BigQuery folds an inner join to `(SELECT <constants>)`. Similar forms have not been measured.
  Judgement against_unsure(const WrappedColumn& carrier, Compare how, const Expr& value) const {
    Judgement result = bound(carrier, evidence::kConstantRow);
    if (result.verdict == Verdict::kFull) return result;
    const Source* source = resolve(graph_, value, scope_).ref.source;
    const bool constant_row = source != nullptr && is_constant_row(*source->relation) && how == Compare::kEq;
    const bool outer = scope_.owner->merge != nullptr &&
                       std::ranges::any_of(scope_.owner->merge->clauses, [](const auto& clause) {
                         return clause.when != ast::MergeClause::When::kMatched;
                       });
    if (constant_row && outer)
      return wrapped(at(Verdict::kUnknown, Cause::kJoinOnly, evidence::kBoundAcrossJoin, Acceptance::kUnsure),
                     judge_wrapping(graph_, carrier, subject_));
    const Column* column = resolve(graph_, value, scope_).ref.column;
    const bool folded =
        constant_row && !source->relation->is_cte && source->relation->scope->sources.empty() &&
        column != nullptr && column->value != nullptr &&
        dependence_of(graph_, *column->value, *source->relation->scope) == Dependence::kConstant;
    if (!folded) return undecided(evidence::kUnmeasured, test_.source);
    if (result.cause == Cause::kNone) result.cause = Cause::kJoinOnly;
    return result;
  }

  bool excludes_nothing(Compare how, const Expr& value) const {
    if (value.traits.name || subject_.sharded) return false;
    const std::optional<Point> point = bound_value(context_, value, scope_, Type::kUnknown);
    if (!point || point->anchor || !is_temporal(point->type)) return false;
    if (how == Compare::kGt || how == Compare::kGe) return year_of(point->literal) <= kEpochYear;
    return (how == Compare::kLt || how == Compare::kLe) && year_of(point->literal) >= kLastYear;
  }

  std::optional<Micros> fixed_time(const Expr& value) const {
    const std::optional<Point> point = bound_value(context_, value, scope_, Type::kUnknown);
    if (point && !point->anchor && (is_temporal(point->type) || !point->format.empty()))
      return point->literal;
    // Its date is not known, so it never counts as long ago.
    if (point && point->anchored_on(Anchor::Kind::kInput) && point->steps.empty() &&
        point->anchor->name.find("var(") != std::string::npos &&
        hints_at(Hint::kFirstDay, point->anchor->name))
      return kAllTime;
    // A shard's name starts with its year.
    const bool is_shard = subject_.sharded && (value.kind == Kind::kString || value.kind == Kind::kInteger) &&
                          !value.templated && value.text.size() >= 4;
    const std::optional<int64_t> year = is_shard ? parse_integer(value.text.substr(0, 4)) : std::nullopt;
    return year ? std::optional((*year + 1 - kEpochYear) * 365 * kDay) : std::nullopt;
  }

  bool ends_at_present(Compare how, const Expr& value) const {
    const std::optional<Point> point = how == Compare::kLt || how == Compare::kLe
                                           ? bound_value(context_, value, scope_, Type::kUnknown)
                                           : std::nullopt;
    return point && point->anchored_on(Anchor::Kind::kClock) && lookback(*point).least <= kDay;
  }

  bool ends_after_present(Compare how, const Expr& value) const {
    const Point end = *bound_value(context_, value, scope_, Type::kUnknown);
    return lookback(end).most < (how == Compare::kLe ? unit_of(end.type) : 1);
  }

  // `REGEXP_CONTAINS(_TABLE_SUFFIX, r'^[0-9]{8}$')` names no year, so it tests only the form of a shard's
  // name.
  bool tests_form_of_shard() const {
    const auto names_no_year = [](const Expr& part) {
      return part.kind == Kind::kString && !part.templated &&
             std::ranges::search_n(part.text, 4, true, {}, is_digit).empty();
    };
    return subject_.sharded && test_.kind == Kind::kCall && test_.arity == 2 && names_no_year(test_[1]);
  }

  Judgement against(const WrappedColumn& carrier, Compare how, const Expr& value) const {
    const Dependence dependence = dependence_of(graph_, value, scope_, subject_.source);
    if (how == Compare::kNe || how == Compare::kDistinct)
      return dependence == Dependence::kConstant ? vacuous(carrier) : Judgement();
    switch (dependence) {
      case Dependence::kConstant: break;
      case Dependence::kUnsure: return against_unsure(carrier, how, value);
      case Dependence::kOtherRow: return against_join(carrier, how, value);
      case Dependence::kSubquery: return against_data(carrier, Cause::kSubquery, value);
      case Dependence::kSameRow:
        return wrapped(at(Verdict::kFull, Cause::kNoBound, evidence::kSameRow, Acceptance::kRefused),
                       judge_wrapping(graph_, carrier, subject_));
    }
    if (excludes_nothing(how, value)) return vacuous(carrier);
    Judgement result = bound(carrier);
    result.up_to_now = result.prunes() && ends_at_present(how, value);
    if (result.up_to_now && ends_after_present(how, value)) {
      if (scope_.owner->select != nullptr || scope_.owner->merge != nullptr) return vacuous(carrier);
      // An UPDATE or a DELETE of `due_day <= CURRENT_DATE()` may well be there for a table with later days.
      std::tie(result.verdict, result.cause, result.evidence) =
          std::tuple(Verdict::kUnknown, Cause::kUndecided, &evidence::kEndsAtPresent);
    }
    result.value = &value;
    if (result.prunes() && (how == Compare::kGt || how == Compare::kGe))
      result.fixed_start = fixed_time(value);
    return how == Compare::kNotDistinct && result.prunes() ? undecided(evidence::kUnmeasured, test_.source)
                                                           : result;
  }

  Judgement compare(const Expr& left, Compare how, const Expr& right) const {
    const std::optional<WrappedColumn> on_left = trace(graph_, left, scope_, subject_);
    const std::optional<WrappedColumn> on_right = trace(graph_, right, scope_, subject_);
    if (on_left && on_right && on_left->layers.empty() && on_right->layers.empty()) {
      return at(Verdict::kFull, Cause::kVacuous, evidence::kVacuous, Acceptance::kUnsure);
    }
    if (on_left) return against(*on_left, how, right);
    return on_right ? against(*on_right, flipped(how), left) : Judgement();
  }

  Context& context_;
  Graph& graph_;
  const Expr& test_;
  Scope& scope_;
  const TrackedColumn& subject_;
  bool negated_;
};

}  // namespace

Judgement judge_test(Context& context, const Expr& test, Scope& scope, const TrackedColumn& subject,
                     bool negated) {
  return TestJudge(context, test, scope, subject, negated).run();
}

}  // namespace prunelint
