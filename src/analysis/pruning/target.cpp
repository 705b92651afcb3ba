#include "analysis/pruning/target.h"

#include <unordered_set>

#include "analysis/names/binder.h"
#include "analysis/names/hints.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/pruning/judges.h"
#include "analysis/pruning/merge.h"
#include "analysis/windows/conditions.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

Judgement judge_under(Context& context, const Relation& statement, const TrackedColumn& subject,
                      ast::List<std::string> clustering) {
  if (statement.merge != nullptr) return judge_merge_target(context, statement, subject, clustering);
  return judge_condition(context, statement.scope->where, *statement.scope, subject);
}

// Returns the most favourable verdict over the types that the column may have.
TargetJudgement judge_best(Context& context, const Relation& statement,
                           const std::vector<TrackedColumn>& subjects, ast::List<std::string> clustering) {
  TargetJudgement best{judge_under(context, statement, subjects[0], clustering), subjects[0]};
  for (size_t i = 1; i < subjects.size() && !best.judgement.prunes(); ++i) {
    const Judgement other = judge_under(context, statement, subjects[i], clustering);
    const bool kinder =
        other.verdict < best.judgement.verdict ||
        (other.verdict == best.judgement.verdict && other.wrapper_prunes && !best.judgement.wrapper_prunes);
    if (kinder) best = {other, subjects[i]};
  }
  return best;
}

// The target's columns that its conditions name, less those that cannot be a partition column.
class Candidates {
 public:
  Candidates(Context& context, const Source& target) : context_(context), target_(target) {}

  void add(const Expr* condition, Scope& scope) {
    if (condition == nullptr) return;
    Graph& graph = context_.graph;
    graph.spend();
    const Binding& binding = resolve(graph, *condition, scope);
    if (binding.is_column() && binding.ref.source == &target_ && seen_.insert(binding.ref.column).second)
      columns_.push_back(binding.ref.column);
    if (condition->kind >= Kind::kCompare && condition->kind <= Kind::kInArray) {
      for (const TimeFilter& filter : time_filters_in(context_, condition, scope))
        bounded_.insert(filter.column.column);
    }
    if (condition->kind == Kind::kCompare && condition->compare == ast::Compare::kEq &&
        scope.owner->merge != nullptr) {
      const Binding& left = resolve(graph, (*condition)[0], scope);
      const Binding& right = resolve(graph, (*condition)[1], scope);
      if (left.is_column() && right.is_column()) bounded_.insert({left.ref.column, right.ref.column});
    }
    if (condition->kind == Kind::kCompare) rule_out((*condition)[1], (*condition)[0], scope);
    const bool compares = condition->kind == Kind::kCompare || condition->kind == Kind::kInList ||
                          condition->kind == Kind::kBetween;
    if (compares || condition->kind == Kind::kLike)
      rule_out((*condition)[0], (*condition)[1], scope, !compares);
    for (const Expr* child : condition->children) add(child, scope);
    const auto inner =
        condition->kind == Kind::kExists ? graph.subqueries.find(condition->query) : graph.subqueries.end();
    Scope* inner_scope = inner == graph.subqueries.end() ? nullptr : inner->second.relation->scope;
    if (inner_scope != nullptr) add(inner_scope->where, *inner_scope);
  }

  // A MERGE matches by it, or a time bounds it.
  bool is_key_or_bounded(const Column& column) const { return bounded_.contains(&column); }

  // For each column, a subject for each type that it may have.
  std::vector<std::vector<TrackedColumn>> subjects() const {
    std::vector<std::vector<TrackedColumn>> result;
    for (Column* column : columns_) {
      const Type known = type_of(context_.graph, *column);
      std::vector<TrackedColumn> typed;
      for (const Type type : {Type::kTimestamp, Type::kDate, Type::kDatetime, Type::kInt64}) {
        if (known == Type::kUnknown || known == type)
          typed.push_back({&target_, {{{&target_, column}, type, {}}}});
      }
      if (!typed.empty() && !ruled_out_.contains(column)) result.push_back(std::move(typed));
    }
    return result;
  }

 private:
  void rule_out(const Expr& column, const Expr& value, Scope& scope, bool is_text = false) {
    const Binding& binding = resolve(context_.graph, column, scope);
    if (!binding.is_column()) return;
    const Type type = type_of(context_.graph, value, scope);
    const bool may_be_time = value.kind == Kind::kString && (value.templated || parse_time(value.text));
    if (is_text || type == Type::kBool || (type == Type::kString && !may_be_time))
      ruled_out_.insert(binding.ref.column);
  }

  Context& context_;
  const Source& target_;
  std::vector<Column*> columns_;
  std::unordered_set<const Column*> seen_;
  std::unordered_set<const Column*> ruled_out_;
  std::unordered_set<const Column*> bounded_;
};

// The verdict is a full scan only if it is one for every column that could be the partition column.
TargetJudgement judge_without_layout(Context& context, const Relation& statement, const Source& target) {
  TargetJudgement result{judge_under(context, statement, {&target}, {}), {&target}};
  if (result.judgement.verdict != Verdict::kFull) return result;
  Candidates candidates(context, target);
  candidates.add(statement.scope->where, *statement.scope);
  if (statement.merge != nullptr) {
    for (const ast::MergeClause& clause : statement.merge->clauses)
      candidates.add(clause.condition, clause_scope(statement, clause));
  }
  // A date that only the join ties is not known to prune, whatever the layout.
  std::optional<TargetJudgement> tied;
  for (const std::vector<TrackedColumn>& subjects : candidates.subjects()) {
    TargetJudgement own = judge_best(context, statement, subjects, {});
    const Judgement& judgement = own.judgement;
    const bool is_joined =
        judgement.evidence == &evidence::kBoundAcrossJoin || judgement.evidence == &evidence::kJoin;
    if (judgement.verdict == Verdict::kUnknown && is_joined) {
      if (!tied) tied = std::move(own);
      continue;
    }
    if (judgement.verdict != Verdict::kFull) return {undecided(evidence::kUnknownLayout), own.subject};
    // `region IS NULL OR plan IS NULL` and `id = 1 OR parent = 1` are no attempts to bound a partition.
    const Column& column = *own.subject.carriers[0].ref.column;
    const bool is_misplaced = judgement.cause == Cause::kOrBranch || judgement.cause == Cause::kLateFilter;
    if (is_misplaced && !candidates.is_key_or_bounded(column)) continue;
    const bool tells = is_more_specific(judgement.cause, Cause::kWrapped) ||
                       (judgement.cause == Cause::kWrapped && judgement.time_wrapper);
    if (!tied && is_joined && hints_at_a_time(own.subject.carriers[0].ref.column->name)) tied = own;
    const bool doubts = judgement.takes_full_outer_join();
    const bool refines = judgement.has_keyed_by_source() && result.judgement.has_unbounded_by_source();
    if (doubts || refines || (tells && is_more_specific(judgement.cause, result.judgement.cause)))
      result = std::move(own);
  }
  if (tied && (tied->judgement.verdict == Verdict::kUnknown || result.judgement.cause == Cause::kNoBound)) {
    tied->judgement.cause = Cause::kJoinOnly;
    return *tied;
  }
  if (result.judgement.cause == Cause::kNoBound) result.judgement.evidence = &evidence::kAnyLayout;
  return result;
}

}  // namespace

ValueRange touched_window(Context& context, const Relation& statement, const TrackedColumn& subject) {
  using When = ast::MergeClause::When;
  const auto under = [&](const ast::Expr* condition, Scope& scope) {
    return condition == nullptr ? ValueRange()
                                : window_under(context, *condition, scope, subject, Joins::kIgnore);
  };
  ValueRange window = under(statement.scope->where, *statement.scope);
  if (statement.merge == nullptr) return window;
  ValueRange matched = has_clause(*statement.merge, When::kNotMatched) ? ValueRange() : ValueRange::none();
  ValueRange unmatched = ValueRange::none();
  for (const ast::MergeClause& clause : statement.merge->clauses) {
    if (clause.when == When::kNotMatched) continue;
    ValueRange& own = clause.when == When::kMatched ? matched : unmatched;
    own = unite(std::move(own), under(clause.condition, clause_scope(statement, clause)));
  }
  return unite(intersect(std::move(window), matched), unmatched);
}

TargetJudgement judge_target(Context& context, const Relation& statement, const Source& target) {
  const Table& table = *target.relation->table->facts;
  const ast::List<std::string> clustering = table.cluster_by ? *table.cluster_by : ast::List<std::string>();
  if (table.partitions() != nullptr) {
    return judge_best(context, statement, partition_subjects(context.graph, *target.relation, &target),
                      clustering);
  }
  if (!table.layout_known()) return judge_without_layout(context, statement, target);
  const Judgement plain = judge_under(context, statement, {&target}, clustering);
  if (plain.verdict == Verdict::kNotRead) return {plain};
  const Verdict verdict = plain.verdict == Verdict::kRuntime ? plain.verdict : Verdict::kFull;
  return {{verdict, Cause::kUnpartitioned, &evidence::kUnpartitioned, Acceptance::kAccepted}};
}

}  // namespace prunelint
