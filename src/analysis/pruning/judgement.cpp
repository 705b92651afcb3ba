#include "analysis/pruning/judgement.h"

#include <algorithm>
#include <tuple>

namespace prunelint {
namespace {

// A lower value marks the cause that is more useful to report.
auto specificity(const Judgement& judgement) {
  return std::tuple(judgement.cause, judgement.wrapper_prunes, judgement.null_test, judgement.span.empty());
}

// A start of history leaves out less with each day, so it must not hide the test that was meant to pick the
// batch.
Judgement beside_fixed_start(Judgement result, const Judgement& start, const Judgement& other) {
  if (other.verdict == Verdict::kUnknown || (other.prunes() && !other.fixed_start && !other.up_to_now)) {
    result.fixed_start.reset();
    if (result.cause == Cause::kSubquery) result.cause = Cause::kNone;
    return other.prunes() ? other : result;
  }
  result = other.cause == Cause::kSubquery && start.cause != Cause::kSubquery ? other : start;
  result.verdict = Verdict::kPruned;
  result.fixed_start = std::max(start.fixed_start, other.fixed_start);
  result.evidence = start.evidence;
  return result;
}

}  // namespace

Judgement undecided(const Evidence& evidence, std::string_view span) {
  return {Verdict::kUnknown, Cause::kUndecided, &evidence, Acceptance::kUnsure, span};
}

Judgement not_read(const Evidence& evidence) {
  return {Verdict::kNotRead, Cause::kNone, &evidence, Acceptance::kAccepted};
}

Judgement both(const Judgement& a, const Judgement& b) {
  const Judgement& better =
      std::tuple(b.verdict, specificity(b)) < std::tuple(a.verdict, specificity(a)) ? b : a;
  Judgement result = better;
  // A range from before all history until today holds every partition.
  const Judgement& other = &better == &a ? b : a;
  const bool holds_everything = better.up_to_now && other.cause == Cause::kVacuous;
  if (holds_everything) result = other;
  result.up_to_now = result.up_to_now && (!a.prunes() || !b.prunes() || a.up_to_now == b.up_to_now);
  if (a.fixed_start || b.fixed_start)
    result = beside_fixed_start(result, a.fixed_start ? a : b, a.fixed_start ? b : a);
  if (!better.prunes() && !holds_everything) {
    result = specificity(b) < specificity(a) ? b : a;
    if (result.verdict != better.verdict) result.evidence = better.evidence;
    result.verdict = better.verdict;
  }
  result.accepted = std::min(a.accepted, b.accepted);
  result.constant_test = a.constant_test || b.constant_test;
  return result;
}

Judgement worse(const Judgement& a, const Judgement& b) {
  // Between two that prune, the one that --strict objects to is the worse.
  const auto rank = [](const Judgement& judgement) {
    return std::tuple(judgement.verdict, judgement.fixed_start.has_value(), is_fault(judgement.cause),
                      -static_cast<int>(judgement.cause), !judgement.null_test);
  };
  Judgement result = rank(b) > rank(a) ? b : a;
  result.accepted = std::max(a.accepted, b.accepted);
  return result;
}

}  // namespace prunelint
