#include "analysis/pruning/pushdown.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/names/columns.h"
#include "analysis/pruning/judges.h"
#include "analysis/pruning/merge.h"
#include "analysis/windows/conditions.h"

namespace prunelint {
namespace {

using ast::Expr;

// No more than two wrappers are known to prune, so deeper ones need not be followed.
constexpr size_t kMaxLayers = 3;

Reach both(Reach a, const Reach& b) {
  return {both(a.judgement, b.judgement), intersect(std::move(a.window), b.window),
          a.entry.empty() ? b.entry : a.entry};
}

// Turns a pruning bound into a full scan, because something keeps it from reaching the table.
Reach blocked(const Reach& reach, const Evidence& reason, Acceptance accepted = Acceptance::kUnsure) {
  if (reach.judgement.verdict > Verdict::kPruned) return {};
  return {{Verdict::kFull, Cause::kNoBound, &reason, accepted, reach.judgement.span, reach.judgement.test,
           reach.judgement.scope}};
}

Reach unmeasured(const Reach& reach) {
  return reach.judgement.prunes() ? Reach{undecided(evidence::kUnmeasured, reach.judgement.span)} : reach;
}

std::vector<uintptr_t> key_of(const Relation& relation, const TrackedColumn& subject) {
  std::vector<uintptr_t> key{std::bit_cast<uintptr_t>(&relation), subject.clustered ? 1U : 0U,
                             subject.sharded ? 1U : 0U};
  for (const WrappedColumn& carrier : subject.carriers) {
    key.push_back(std::bit_cast<uintptr_t>(carrier.ref.column));
    key.push_back(static_cast<uintptr_t>(carrier.type));
    for (const Layer& layer : carrier.layers) key.push_back(std::bit_cast<uintptr_t>(layer.expr));
  }
  return key;
}

bool has_hole_in_list(const ast::Select& select) {
  return std::ranges::any_of(select.items, [](const ast::SelectItem& item) {
    return item.value != nullptr && item.value->traits.hole && !item.value->path.empty();
  });
}

}  // namespace

Reach Pushdown::judge_scan(Relation& scan) {
  std::optional<Reach> best;
  for (const TrackedColumn& subject : partition_subjects(graph_, scan, nullptr)) {
    Reach reach = above(scan, subject);
    if (!best || reach.judgement.verdict < best->judgement.verdict) best = std::move(reach);
    if (best->judgement.prunes()) break;
  }
  return std::move(best).value();
}

Reach Pushdown::judge_as_partitioned_on(Relation& scan, std::string_view name) {
  Column* column = find_column(graph_, scan, name);
  std::optional<Reach> best;
  for (const Type type : {Type::kTimestamp, Type::kDate, Type::kDatetime}) {
    Reach reach = above(scan, {nullptr, {{{nullptr, column}, type, {}}}});
    if (!best || reach.judgement.verdict < best->judgement.verdict) best = std::move(reach);
  }
  return std::move(best).value();
}

Reach Pushdown::above(Relation& relation, const TrackedColumn& subject) {
  const Descent descent(graph_);
  std::vector<uintptr_t> key = key_of(relation, subject);
  graph_.spend(key.size());
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  Reach result = relation.is_result ? Reach() : Reach{not_read(evidence::kNoRows), ValueRange::none()};
  for (const Use& use : relation.uses) {
    if (!is_live(*use.reader)) continue;
    const Reach own = through(use, subject);
    const bool is_worse = own.judgement.verdict > result.judgement.verdict;
    const std::string_view entry =
        use.source != nullptr && !use.source->view_span.empty() ? use.source->view_span : own.entry;
    result = {worse(result.judgement, own.judgement), unite(std::move(result.window), own.window),
              is_worse ? entry : result.entry};
  }
  if (relation.limited) {
    const Expr& count = *relation.query->limit;
    result = count.kind == ast::Kind::kInteger && count.text == "0"
                 ? Reach{not_read(evidence::kNoRows), ValueRange::none()}
                 : blocked(result, evidence::kBehindLimit);
  }
  return known_[std::move(key)] = std::move(result);
}

Reach Pushdown::through(const Use& use, TrackedColumn subject) {
  Relation& reader = *use.reader;
  subject.source = use.source;
  for (WrappedColumn& carrier : subject.carriers) carrier.ref.source = use.source;
  switch (reader.kind) {
    case Relation::Kind::kSelect: return through_select(reader, std::move(subject));
    case Relation::Kind::kStatement:
      if (reader.merge == nullptr) return in_from_and_where(*reader.scope, subject);
      return {judge_merge_source(context_, reader, subject)};
    case Relation::Kind::kSet:
      for (WrappedColumn& carrier : subject.carriers)
        carrier.ref.column = column_above(graph_, reader, *carrier.ref.column);
      std::erase_if(subject.carriers,
                    [](const WrappedColumn& carrier) { return carrier.ref.column == nullptr; });
      return above(reader, subject);
    default: return {undecided(evidence::kOutOfSight)};
  }
}

Reach Pushdown::under(const Expr* condition, Scope& scope, const TrackedColumn& subject) {
  if (condition == nullptr) return {};
  Reach reach{judge_condition(context_, condition, scope, subject)};
  if (reach.judgement.tests_column())
    reach.window = window_under(context_, *condition, scope, subject, Joins::kIgnore);
  return reach;
}

Reach Pushdown::in_from_and_where(Scope& scope, const TrackedColumn& subject) {
  Reach result = under(scope.where, scope, subject);
  const size_t index = subject.source->index;
  graph_.spend(scope.joins.size());
  for (const JoinCondition& join : scope.joins) {
    if (index < join.begin || index >= join.end) continue;
    Reach own = under(join.on, scope, subject);
    const bool preserved = join.kind == ast::Join::kFull ||
                           join.kind == (index < join.middle ? ast::Join::kLeft : ast::Join::kRight);
    if (preserved) {
      own = blocked(own, evidence::kPreservedSide);
    } else if (join.kind != ast::Join::kInner) {
      own = unmeasured(own);
    }
    result = both(std::move(result), own);
  }
  return result;
}

std::vector<WrappedColumn> Pushdown::outputs_of(Relation& select, const TrackedColumn& subject) {
  std::vector<WrappedColumn> outputs;
  const auto add = [&outputs](WrappedColumn carrier, Column* column) {
    if (column == nullptr) return;
    carrier.ref = {nullptr, column};
    if (carrier.layers.size() > kMaxLayers) carrier.layers.resize(kMaxLayers);
    outputs.push_back(std::move(carrier));
  };
  if (subject.carriers.empty()) return outputs;
  for (Column* column : item_columns(graph_, select)) {
    if (std::optional<WrappedColumn> carrier = trace(graph_, *column->value, *select.scope, subject))
      add(std::move(*carrier), column);
  }
  const bool has_hole = has_hole_in_list(*select.select);
  for (const WrappedColumn& carrier : subject.carriers) {
    // A hole in the select list may pass the column on under its own name.
    add(carrier, has_hole ? find_column(graph_, select, carrier.ref.column->name)
                          : passed_through(graph_, select, carrier.ref));
  }
  return outputs;
}

Reach Pushdown::through_select(Relation& select, TrackedColumn subject) {
  Reach result = in_from_and_where(*select.scope, subject);
  TrackedColumn outputs = subject;
  outputs.carriers = outputs_of(select, subject);
  subject.carriers.insert(subject.carriers.end(), outputs.carriers.begin(), outputs.carriers.end());
  const ast::Select& clauses = *select.select;
  if (clauses.having != nullptr)
    result = both(std::move(result), under(clauses.having, *select.output_scope, subject));
  if (result.judgement.prunes() && outputs.carriers.empty()) return result;

  const auto later = [&](const TrackedColumn& inside, const TrackedColumn& outside) {
    Reach reach = above(select, outside);
    if (clauses.qualify != nullptr)
      reach = both(std::move(reach), under(clauses.qualify, *select.output_scope, inside));
    return clauses.grouping_sets ? unmeasured(reach) : reach;
  };
  Reach rest = later(subject, outputs);
  // A filter that lets NULL through cannot pass an outer join, whose rows without a partner it would change.
  if (subject.source->null_extended && rest.judgement.verdict == Verdict::kPruned &&
      (rest.judgement.null_test || (rest.window.bounded() && rest.window.admits_null)))
    return result;
  const std::vector<const Expr*> windows =
      rest.judgement.tests_column() ? used_windows(graph_, select) : std::vector<const Expr*>();
  if (!windows.empty() && rest.judgement.verdict != Verdict::kNotRead) {
    const TrackedColumn all = subject;
    const auto is_blocked = [&](const WrappedColumn& carrier) {
      return !all_partitioned_by(context_, select, windows, all, carrier);
    };
    std::erase_if(subject.carriers, is_blocked);
    std::erase_if(outputs.carriers, is_blocked);
    rest = both(later(subject, outputs), blocked(rest, evidence::kBehindWindow, Acceptance::kRefused));
  }
  return both(std::move(result), rest);
}

}  // namespace prunelint
