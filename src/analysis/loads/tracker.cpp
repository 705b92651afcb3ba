#include "analysis/loads/tracker.h"

#include <algorithm>
#include <utility>

#include "analysis/feeds/risks.h"
#include "analysis/feeds/starts.h"
#include "analysis/loads/conflicts.h"
#include "analysis/names/columns.h"
#include "analysis/pruning/merge.h"
#include "catalog/view.h"

namespace prunelint {

using Shape = WindowConflict::Shape;

namespace {

std::optional<TargetWindow> replaced_by_batch(Context& context, const ast::MergeClause& clause,
                                              const Relation& merge, const Source& target) {
  Column* column =
      find_column(context.graph, *target.relation, target.relation->table->facts->partitions()->column);
  if (clause.condition->kind != ast::Kind::kInArray || column == nullptr) return std::nullopt;
  TargetWindow replaced = target_window(context, clause.condition, *merge.target_scope, {&target, column});
  return replaced.window.is_from_batch ? std::optional(std::move(replaced)) : std::nullopt;
}

// Rows that a retention has just dropped are not there to be repeated.
void excuse_expired(LoadTracker::Outcome& outcome) {
  std::optional<WindowConflict>& duplicates = outcome.load->duplicates;
  if (!duplicates || !outcome.expired || !same_name(outcome.expired->column, duplicates->column)) return;
  const ValueRange& gap = duplicates->gap;
  if (gap.bounded() && contains(outcome.expired->window, gap)) duplicates.reset();
}

}  // namespace

LoadTracker::History& LoadTracker::history_of(const KnownTable& table) {
  ++writes_;
  History& history = histories_[&table];
  if (history.path != path_) history = {.path = path_, .guarded = history.guarded};
  return history;
}

void LoadTracker::lose_track() {
  lost_track_ = true;
  break_path();
}

void LoadTracker::erased(KnownTable& table, Erasure erasure, std::string_view keyword) {
  History& history = history_of(table);
  if (erasure.kind == Erasure::Kind::kEverything) {
    script_.stage(table, {.empty = true});
  } else if (table.rows) {
    for (ColumnWindow& staged : table.rows->windows) staged.window.exact = false;
  }
  if (erasure.kind == Erasure::Kind::kUnrelated) {
    if (erasure.bound.window.bounded()) history.expired = {erasure.bound.column, erasure.bound.window};
    return;
  }
  const bool follows_delete = std::exchange(history.deleting, true);
  history.guarded = true;
  history.refilled = false;
  if (!in_transaction_ && history.exposed_by.empty()) history.exposed_by = keyword;
  if (erasure.kind == Erasure::Kind::kEverything) history.empty = true;
  history.listed = follows_delete ? std::nullopt : std::move(erasure.listed);
  const bool is_window = erasure.kind == Erasure::Kind::kWindow;
  if (is_window && !follows_delete) {
    history.erased = std::move(erasure.bound);
    history.erased->scope = nullptr;
  } else if (is_window && history.erased && history.erased->shares == erasure.bound.shares &&
             same_name(history.erased->column, erasure.bound.column)) {
    history.erased->window = unite(std::move(history.erased->window), erasure.bound.window);
    history.erased->rewritable = false;
  } else {
    history.erased.reset();
  }
}

void LoadTracker::updated(KnownTable& table, Update update) {
  ++writes_;
  if (update != Update::kNone) history_of(table).update = update;
  table.rows.reset();
}

void LoadTracker::stage(Context& context, KnownTable& table, const InsertedValues& feed,
                        const Inputs& inputs) {
  const StagedRows* before = script_.rows_of(table);
  if (before == nullptr) return;
  StagedRows rows = *before;
  rows.query.reset();
  for (ColumnWindow& staged : rows.windows) {
    staged.window =
        unite(std::move(staged.window), feed.window_for(staged.column, InsertedValues::Rows::kInserted));
  }
  if (std::exchange(rows.empty, false)) {
    for (const std::string_view name : feed.columns()) {
      ValueRange window = feed.window_for(name, InsertedValues::Rows::kInserted);
      if (window.has_lower_bound()) rows.starts.emplace_back(name, starts_of(context, feed, name));
      if (window.bounded()) rows.windows.push_back({std::string(name), std::move(window)});
    }
  }
  constexpr size_t kMaxTablesRead = 200;
  rows.tables_read.insert(rows.tables_read.end(), inputs.tables.begin(), inputs.tables.end());
  rows.watermarks = inputs.watermarks;
  rows.inputs_windowed = rows.inputs_windowed || inputs.windowed;
  if (rows.tables_read.size() > kMaxTablesRead) {
    table.rows.reset();
  } else {
    script_.stage(table, std::move(rows));
  }
}

void LoadTracker::created(Context& context, KnownTable& table, const InsertedValues* feed,
                          std::string_view query) {
  const Inputs inputs = feed != nullptr ? inputs_of(context, nullptr) : Inputs();
  erased(table, {Erasure::Kind::kEverything}, {});
  if (feed == nullptr) return;
  stage(context, table, *feed, inputs);
  if (table.rows) table.rows->query = std::make_shared<View>(nullptr, query);
  history_of(table) = {.path = path_, .guarded = true};
}

// What an insert finds, after which the deletes before it are spent.
LoadTracker::History LoadTracker::refill(const KnownTable& table, Outcome& outcome) {
  History& history = history_of(table);
  outcome.rebuilds = history.empty;
  outcome.follows_delete = history.deleting;
  outcome.follows_insert = history.refilled;
  outcome.is_guarded = history.guarded;
  outcome.follows_update = history.update;
  if (!table.staging) outcome.load->cleared_outside_transaction = history.exposed_by;
  return std::exchange(
      history, {.path = path_, .guarded = history.guarded, .refilled = history.refilled || history.deleting});
}

LoadTracker::Outcome LoadTracker::add_rows(const LoadContext& loading, KnownTable& table,
                                           const Inputs& inputs, bool appends) {
  Outcome outcome;
  History history = refill(table, outcome);
  // A DELETE of one depot's rows says nothing of a load that may be another depot's.
  if (history.erased && !keeps_to(loading.context, history.erased->shares)) history.erased.reset();
  outcome.expired = history.expired;
  if (table.staging) return outcome;
  Load& load = *outcome.load;
  outcome.replaced = history.erased;
  outcome.only_appends = appends && !history.deleting && !history.refilled && !lost_track_;
  load.bare_watermark = find_bare_watermark(inputs, table.key);
  if (history.listed && inputs.reads_rows_of(history.listed->staged->key))
    outcome.cleared_by_batch = history.listed;
  // Rows carried forward from the target have no window that can be told from the text.
  if (history.erased && !inputs.reads_rows_of(table.key))
    compare_with_erasure(loading, *history.erased, appends ? Shape::kDeleteInsert : Shape::kKeyedMerge, load);
  if (appends && !history.guarded && !lost_track_ && !inputs.reads(table.key))
    load.overlap = find_overlap(loading, inputs, schedule_);
  return outcome;
}

LoadTracker::Outcome LoadTracker::inserted(Context& context, KnownTable& table, const InsertedValues* feed) {
  if (feed == nullptr) {
    Outcome outcome;
    refill(table, outcome);
    table.rows.reset();
    return outcome;
  }
  const Inputs inputs = inputs_of(context, nullptr);
  Outcome outcome = add_rows({context, *table.facts, *feed, now_}, table, inputs, true);
  excuse_expired(outcome);
  stage(context, table, *feed, inputs);
  return outcome;
}

LoadTracker::Outcome LoadTracker::merged(Context& context, KnownTable& table, const InsertedValues& feed,
                                         const Relation& merge, const Source& target) {
  using Clause = ast::MergeClause;
  Outcome outcome;
  if (feed.inserts()) {
    const LoadContext loading{context, *table.facts, feed, now_};
    const Inputs inputs = inputs_of(context, target.relation);
    const ast::List<Clause> clauses = merge.merge->clauses;
    const bool keyed = !never_matches(*merge.merge);
    const auto by_source = std::ranges::count(clauses, Clause::When::kNotMatchedBySource, &Clause::when);
    outcome = add_rows(loading, table, inputs, !keyed && by_source == 0);
    Load& load = *outcome.load;
    const bool provable = !table.staging && !inputs.reads_rows_of(table.key) && !outcome.rebuilds;
    // With several such clauses, which rows each one gets depends on those before it.
    const auto clause = std::ranges::find(clauses, Clause::When::kNotMatchedBySource, &Clause::when);
    // A row outside ON that BY SOURCE deletes is replaced, not repeated.
    bool replaces_outside = by_source > 0;
    if (provable && by_source == 1 && clause->action == Clause::Action::kDelete) {
      const Erasure erasure = erasure_by(context, clause->condition, *merge.target_scope, target);
      if (erasure.kind == Erasure::Kind::kEverything && clause->condition == nullptr)
        compare_with_wipe(loading, *clause, merge, target, load);
      if (erasure.kind == Erasure::Kind::kWindow && keeps_to(context, erasure.bound.shares)) {
        compare_with_erasure(loading, erasure.bound, keyed ? Shape::kKeyedMerge : Shape::kOverwrite, load);
        if (keyed) outcome.synced = erasure.bound;
        replaces_outside = !find_gap(feed.window_for(erasure.bound.column, InsertedValues::Rows::kInserted),
                                     erasure.bound.window, now_);
      }
    }
    if (by_source == 1 && keyed && clause->action == Clause::Action::kDelete && clause->condition == nullptr)
      outcome.is_whole_table = true;
    if (by_source == 1 && !keyed && clause->action == Clause::Action::kDelete) {
      Erasure erasure = erasure_by(context, clause->condition, *merge.target_scope, target);
      if (erasure.kind == Erasure::Kind::kEverything) outcome.is_whole_table = true;
      if (erasure.kind == Erasure::Kind::kWindow && keeps_to(context, erasure.bound.shares))
        outcome.replaced = std::move(erasure.bound);
      // An overwrite of whichever partitions the batch holds has no window.
      if (erasure.kind == Erasure::Kind::kUnknown && !outcome.replaced &&
          table.facts->partitions() != nullptr)
        outcome.replaced = replaced_by_batch(context, *clause, merge, target);
    }
    if (provable && keyed && !replaces_outside && !outcome.follows_delete)
      compare_with_on(loading, merge, target, load);
    excuse_expired(outcome);
  }
  updated(table);
  return outcome;
}

}  // namespace prunelint
