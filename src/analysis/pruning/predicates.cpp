#include <algorithm>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/judges.h"
#include "analysis/values/point.h"
#include "analysis/windows/conditions.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

// What the branches of an OR have shown so far.
struct Branches {
  Judgement worst = not_read(evidence::kNoRows);
  size_t count = 0;
  size_t mixing = 0;
  bool untested = false;
  bool tested = false;
  bool bounded = false;
  bool switched = false;
  bool always_true = false;
};

class ConditionJudge {
 public:
  ConditionJudge(Context& context, const TrackedColumn& subject)
      : context_(context), graph_(context.graph), subject_(subject) {}

  Judgement judge(const Expr& condition, Scope& scope, bool negated) {
    const Descent descent(graph_);
    if (const std::optional<bool> truth = literal_truth(condition)) {
      return *truth == negated ? not_read(evidence::kNoRows) : Judgement();
    }
    switch (condition.kind) {
      case Kind::kNot: return judge(condition[0], scope, !negated);
      case Kind::kAnd:
      case Kind::kOr:
        return (condition.kind == Kind::kAnd) != negated ? all_of(condition, scope, negated)
                                                         : any_of(condition, scope, negated);
      case Kind::kExists: return negated ? Judgement() : exists(condition);
      default: break;
    }
    if (const Expr* inner = restated(condition)) {
      const Judgement plain = judge(*inner, scope, false);
      return plain.prunes() || plain.verdict == Verdict::kUnknown
                 ? undecided(evidence::kUnmeasured, condition.source)
                 : plain;
    }
    if (hole_hides_test(graph_, condition, scope)) return undecided(evidence::kHole, condition.source);
    Judgement result = judge_test(context_, condition, scope, subject_, negated);
    result.constant_test =
        result.span.empty() && dependence_of(graph_, condition, scope) <= Dependence::kUnsure;
    return result;
  }

 private:
  // The `x` of `(x) IS TRUE` or `(x) = TRUE`.
  static const Expr* restated(const Expr& condition) {
    const bool tests_truth = condition.kind == Kind::kIsBool ||
                             (condition.kind == Kind::kCompare && condition[1].kind == Kind::kBool);
    return tests_truth && condition[0].kind >= Kind::kNot && condition[0].kind <= Kind::kLike
               ? condition.children[0]
               : nullptr;
  }

  Judgement all_of(const Expr& junction, Scope& scope, bool negated) {
    Judgement result;
    for (const Expr* operand : context_.junctions.operands_about(graph_, junction, scope, subject_)) {
      result = both(result, judge(*operand, scope, negated));
    }
    return result;
  }

  bool names_other_columns(const Expr& branch, Scope& scope) {
    std::vector<ColumnRef> columns;
    collect_columns(graph_, branch, scope, columns);
    return std::ranges::any_of(columns, [this](const ColumnRef& column) {
      return std::ranges::find(subject_.carriers, column, &WrappedColumn::ref) == subject_.carriers.end();
    });
  }

  // Nested ORs are one OR, so that parentheses change nothing.
  void add_branches(const Expr& condition, Scope& scope, bool negated, Branches& branches) {
    if (condition.kind == Kind::kNot) return add_branches(condition[0], scope, !negated, branches);
    if (condition.kind == (negated ? Kind::kAnd : Kind::kOr)) {
      const std::vector<const Expr*> operands =
          context_.junctions.operands_about(graph_, condition, scope, subject_);
      if (operands.size() < condition.children.size()) branches.untested = true;
      for (const Expr* operand : operands) add_branches(*operand, scope, negated, branches);
      return;
    }
    const Judgement branch = judge(condition, scope, negated);
    if (branch.verdict == Verdict::kNotRead) return;
    if (literal_truth(condition)) {
      branches.always_true = true;
    } else if (branch.constant_test && !branch.prunes()) {
      branches.switched = true;
    } else if (!branch.tests_column()) {
      branches.untested = true;
    } else {
      ++branches.count;
      if (names_other_columns(condition, scope)) ++branches.mixing;
      branches.tested =
          branches.tested || (branch.cause != Cause::kVacuous && branch.cause != Cause::kUndecided);
      branches.bounded = branches.bounded || (branch.prunes() && !branch.null_test);
      branches.worst = worse(branches.worst, branch);
    }
  }

  // Whether the branches together allow every value, as in `day >= x OR day < x`.
  bool covers_everything(const Expr& junction, Scope& scope, bool negated) {
    if (junction.children.size() > 4) return false;
    const ValueRange window = window_under(context_, junction, scope, subject_, Joins::kIgnore, negated);
    for (const Interval& upward : window.intervals) {
      for (const Interval& downward : window.intervals) {
        if (!window.exact || upward.high || downward.low || !upward.low || !downward.high) continue;
        const Point start = lower_edge(*upward.low, window.type);
        if (never_after(start, upper_edge(*downward.high, window.type))) return true;
      }
    }
    return false;
  }

  Judgement any_of(const Expr& junction, Scope& scope, bool negated) {
    Branches branches;
    add_branches(junction, scope, negated, branches);
    const Judgement& worst = branches.worst;
    const auto blame = [&](Verdict verdict, Cause cause, const Evidence& reason, Acceptance accepted) {
      return Judgement{verdict, cause, &reason, accepted, junction.source, &junction, &scope};
    };
    if (branches.always_true) {
      return branches.count == 0
                 ? Judgement()
                 : blame(Verdict::kFull, Cause::kVacuous, evidence::kVacuous, Acceptance::kUnsure);
    }
    if (branches.untested) {
      return branches.tested
                 ? blame(Verdict::kFull, Cause::kOrBranch, evidence::kOrBranch, Acceptance::kRefused)
                 : Judgement();
    }
    if (branches.switched && branches.count == 0) return {.constant_test = true};
    if (branches.switched && worst.verdict <= Verdict::kUnknown)
      return undecided(evidence::kUnmeasured, junction.source);

    Acceptance accepted = worst.accepted;
    if (branches.mixing > 0)
      accepted =
          std::max(accepted, branches.mixing == branches.count && branches.count > 1 ? Acceptance::kRefused
                                                                                     : Acceptance::kUnsure);
    if (worst.cause == Cause::kVacuous ||
        (worst.prunes() && branches.mixing == 0 && covers_everything(junction, scope, negated))) {
      return blame(Verdict::kFull, Cause::kVacuous, evidence::kVacuous, accepted);
    }
    if (worst.verdict > Verdict::kUnknown && branches.bounded)
      return blame(worst.verdict, Cause::kOrBranch, evidence::kOrBranch, accepted);
    Judgement result = worst;
    result.accepted = accepted;
    result.constant_test = false;
    if (result.prunes()) result.span = result.cause == Cause::kNone ? junction.source : result.span;
    return result;
  }

  // A test on the outer column inside EXISTS is a bound from table data.
  Judgement exists(const Expr& condition) {
    const auto bound = graph_.subqueries.find(condition.query);
    Scope* inner = bound == graph_.subqueries.end() ? nullptr : bound->second.relation->scope;
    if (inner == nullptr || inner->where == nullptr) return {};
    Judgement result = judge(*inner->where, *inner, false);
    if (result.prunes() || result.cause == Cause::kUndecided)
      return undecided(evidence::kUnmeasured, condition.source);
    if (result.cause != Cause::kJoinOnly && result.cause != Cause::kWrapped &&
        result.cause != Cause::kSubquery)
      return {};
    const bool runtime = subject_.clustered && !result.is_blocked_by_wrapper();
    if (result.cause == Cause::kJoinOnly) result.cause = Cause::kSubquery;
    if (!result.is_blocked_by_wrapper())
      result.evidence = runtime ? &evidence::kClustered : &evidence::kSubquery;
    result.verdict = runtime ? Verdict::kRuntime : Verdict::kFull;
    result.accepted = Acceptance::kRefused;
    result.test = result.value = nullptr;
    result.constant_test = false;
    return result;
  }

  Context& context_;
  Graph& graph_;
  const TrackedColumn& subject_;
};

}  // namespace

Judgement judge_condition(Context& context, const Expr* condition, Scope& scope,
                          const TrackedColumn& subject) {
  return condition == nullptr ? Judgement()
                              : ConditionJudge(context, subject).judge(*condition, scope, false);
}

}  // namespace prunelint
