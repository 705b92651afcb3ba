#include "analysis/pruning/merge.h"

#include <algorithm>

#include "analysis/names/binder.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/judges.h"
#include "catalog/generated_names.h"

namespace prunelint {
namespace {

using ast::Expr;
using When = ast::MergeClause::When;

struct Clauses {
  Judgement worst = not_read(evidence::kOnlyWritten);
  Judgement best;
};

Clauses judge_clauses(Context& context, const Relation& statement, When when, const TrackedColumn& subject) {
  Clauses result;
  for (const ast::MergeClause& clause : statement.merge->clauses) {
    if (clause.when != when) continue;
    Judgement own = judge_condition(context, clause.condition, clause_scope(statement, clause), subject);
    if (own.span.empty()) own.span = clause.head;
    result.worst = worse(result.worst, own);
    if (own.verdict != Verdict::kNotRead) result.best = both(result.best, own);
  }
  return result;
}

Judgement recast(Judgement judgement, Verdict verdict, Cause cause, const Evidence& evidence,
                 Acceptance accepted) {
  judgement.verdict = verdict;
  judgement.cause = cause;
  judgement.evidence = &evidence;
  judgement.accepted = accepted;
  return judgement;
}

// The target's side of a key match such as `T.id = S.id`.
const Column* matched_key(Context& context, const Expr& test, Scope& scope, const Source& target) {
  const Expr* match = &test;
  // This is the null-safe form of a match: `a = b OR (a IS NULL AND b IS NULL)`.
  if (test.kind == ast::Kind::kOr && test.children.size() == 2)
    match = test[0].kind == ast::Kind::kAnd ? &test[1] : &test[0];
  const bool equates = match->compare == ast::Compare::kEq || match->compare == ast::Compare::kNotDistinct;
  if (match->kind != ast::Kind::kCompare || !equates) return nullptr;
  for (size_t side = 0; side < 2; ++side) {
    const Binding& own = resolve(context.graph, (*match)[side], scope);
    const Dependence other = dependence_of(context.graph, (*match)[1 - side], scope, &target);
    if (own.is_column() && own.ref.source == &target && other == Dependence::kOtherRow) return own.ref.column;
  }
  return nullptr;
}

// dbt adds `p IS NULL OR p IS NOT NULL` to pass require_partition_filter. The user is not blamed for it.
Judgement judge_on(Context& context, const Relation& statement, const TrackedColumn& subject) {
  Scope& scope = *statement.scope;
  Judgement result = judge_condition(context, scope.where, scope, subject);
  if (result.cause != Cause::kVacuous || !is_generated_target_alias(subject.source->alias)) return result;
  Judgement written;
  for (const Expr* conjunct : conjuncts(scope.where)) {
    const auto is_null_test = [](const Expr* branch) { return branch->kind == ast::Kind::kIsNull; };
    const Judgement own = judge_condition(context, conjunct, scope, subject);
    const bool is_guard = own.cause == Cause::kVacuous && conjunct->kind == ast::Kind::kOr &&
                          std::ranges::all_of(conjunct->children, is_null_test);
    if (!is_guard) written = both(written, own);
  }
  written.accepted = result.accepted;
  return written;
}

Judgement judge_overwrite(const Judgement& by_source) {
  if (by_source.prunes() || by_source.cause == Cause::kUndecided) return by_source;
  const bool only_the_wrapper = by_source.cause == Cause::kWrapped &&
                                (by_source.is_blocked_by_wrapper() || by_source.has_disputed_wrapper());
  return only_the_wrapper
             ? by_source
             : recast(by_source, by_source.verdict, Cause::kBySource,
                      by_source.verdict == Verdict::kFull ? evidence::kBySource : *by_source.evidence,
                      by_source.accepted);
}

Judgement judge_sync(const Judgement& on, const Judgement& matched, const Judgement& by_source,
                     bool inserts) {
  // A hole in ON may itself render as FALSE.
  if (by_source.verdict <= Verdict::kUnknown && on.cause == Cause::kUndecided) return on;
  const bool join_is_bounded = !inserts && matched.prunes();
  if (join_is_bounded) return judge_overwrite(worse(by_source, matched));
  if (by_source.verdict > Verdict::kUnknown)
    return recast(by_source, Verdict::kFull, Cause::kBySource, evidence::kBySource,
                  std::max(Acceptance::kUnsure, on.accepted));
  if (!on.prunes())
    return recast(by_source, Verdict::kFull, Cause::kBySource, evidence::kKeyedBySource,
                  std::max(Acceptance::kUnsure, on.accepted));
  if (by_source.cause == Cause::kUndecided) return by_source;
  if (inserts)
    return recast(by_source, Verdict::kFull, Cause::kBySource, evidence::kFullOuterJoin, Acceptance::kUnsure);
  return recast(by_source, Verdict::kUnknown, Cause::kBySource, evidence::kBoundedOuterJoin,
                Acceptance::kUnsure);
}

Judgement judge_upsert(const Judgement& on, const Clauses& matched, bool inserts) {
  if (on.prunes()) return on;
  if (!inserts && matched.worst.prunes()) {
    const Cause objection = matched.worst.verdict == Verdict::kPruned ? Cause::kLateFilter : Cause::kNone;
    return recast(matched.worst, matched.worst.verdict, objection, evidence::kEveryClauseBounded,
                  matched.worst.accepted);
  }
  Judgement result = inserts || !matched.worst.tests_column() ? on : both(on, matched.worst);
  if (!matched.best.prunes()) return result;
  return both(result, recast(matched.best, Verdict::kFull, Cause::kLateFilter, evidence::kLateFilter,
                             inserts ? Acceptance::kRefused : Acceptance::kUnsure));
}

}  // namespace

bool has_clause(const ast::Merge& merge, When when) {
  return std::ranges::find(merge.clauses, when, &ast::MergeClause::when) != merge.clauses.end();
}

bool never_matches(const ast::Merge& merge) {
  return std::ranges::any_of(conjuncts(merge.on),
                             [](const Expr* conjunct) { return literal_truth(*conjunct) == false; });
}

Judgement judge_merge_target(Context& context, const Relation& statement, const TrackedColumn& subject,
                             ast::List<std::string> clustering) {
  const ast::Merge& merge = *statement.merge;
  const Judgement on = judge_on(context, statement, subject);
  const Clauses by_source = judge_clauses(context, statement, When::kNotMatchedBySource, subject);
  if (on.verdict == Verdict::kNotRead) return judge_overwrite(by_source.worst);
  const Clauses matched = judge_clauses(context, statement, When::kMatched, subject);
  const bool inserts = has_clause(merge, When::kNotMatched);
  if (by_source.worst.verdict != Verdict::kNotRead)
    return judge_sync(on, matched.worst, by_source.worst, inserts);

  Judgement result = judge_upsert(on, matched, inserts);
  if (!on.prunes() && (result.verdict != Verdict::kFull || clustering.empty())) return result;
  for (const Expr* conjunct : conjuncts(merge.on)) {
    const Column* key = matched_key(context, *conjunct, *statement.scope, *subject.source);
    if (key == nullptr) continue;
    if (on.prunes() && conjunct->compare == ast::Compare::kNotDistinct) {
      return {Verdict::kUnknown, Cause::kNoBound, &evidence::kNullSafeKey, Acceptance::kUnsure,
              conjunct->source};
    }
    const bool clusters = std::ranges::any_of(
        clustering, [key](const std::string& name) { return same_name(name, key->name); });
    if (!on.prunes() && clusters)
      return recast(result, Verdict::kRuntime, result.cause, evidence::kClustered, result.accepted);
  }
  return result;
}

Judgement judge_merge_source(Context& context, const Relation& statement, const TrackedColumn& subject) {
  const ast::Merge& merge = *statement.merge;
  const Judgement inserted = judge_clauses(context, statement, When::kNotMatched, subject).worst;
  if (never_matches(merge)) return inserted.tests_column() ? inserted : Judgement();
  Judgement matching = judge_condition(context, merge.on, *statement.scope, subject);
  // Without BY SOURCE, a match that no clause acts on changes nothing.
  const Judgement acting = judge_clauses(context, statement, When::kMatched, subject).worst;
  if (!has_clause(merge, When::kNotMatchedBySource) && acting.tests_column())
    matching = both(matching, acting);
  if (!has_clause(merge, When::kNotMatched)) return matching;
  if (inserted.verdict <= Verdict::kUnknown && matching.verdict <= Verdict::kUnknown)
    return undecided(evidence::kUnmeasured, inserted.span);
  if (matching.verdict != Verdict::kPruned) return {};
  return {Verdict::kFull, Cause::kNoBound, &evidence::kInsertsFailingRows, Acceptance::kUnsure,
          matching.span};
}

}  // namespace prunelint
