#include "analysis/script/statements.h"

#include <algorithm>
#include <utility>

#include "analysis/names/columns.h"
#include "analysis/names/types.h"
#include "analysis/pruning/merge.h"
#include "analysis/remedies/surroundings.h"
#include "analysis/rows/faults.h"
#include "analysis/rows/missing_columns.h"
#include "analysis/script/excuses.h"
#include "analysis/script/row_checks.h"
#include "text/input_limits.h"

namespace prunelint {

namespace {

StatementKind kind_of(const ast::Statement& statement) {
  using enum StatementKind;
  if (const auto* change = std::get_if<ast::Change>(&statement.body))
    return change->deletes ? kDelete : kUpdate;
  if (std::holds_alternative<ast::Merge>(statement.body)) return kMerge;
  if (std::holds_alternative<ast::Insert>(statement.body)) return kInsert;
  if (std::holds_alternative<ast::Truncate>(statement.body)) return kTruncate;
  if (std::holds_alternative<ast::CreateTable>(statement.body)) return kCreate;
  return statement.kind == "query" ? kQuery : kOther;
}

}  // namespace

StatementAnalysis::StatementAnalysis(ScriptState& script, LoadTracker& loads, const AnalysisOptions& options,
                                     const ast::Statement& statement, const Placement& placement)
    : facts{kind_of(statement), lower_case(statement.kind), statement.source, statement.keyword},
      script_(script),
      loads_(loads),
      options_(options),
      placement_(placement),
      statement_(statement),
      context_(script, statement.keyword),
      binder_(context_.graph),
      reads_(context_, options, placement, facts) {}

std::vector<const Relation*> StatementAnalysis::read_sources(const Relation* target,
                                                             ast::List<const ast::Expr*> values) {
  for (const Relation* scan : context_.graph.scans) {
    if (scan == target) continue;
    if (scan->table->staging) staged_inputs.push_back(scan->table);
    if (facts.target() == nullptr && facts.defines.empty()) loads_.read(*scan->table);
  }
  std::vector<const Relation*> scans = reads_.add_sources(target);
  reads_.measure(binder_.statement(), values);
  facts.rows = std::make_unique<RefusedParts>();
  find_type_mismatches(context_.graph, binder_.statement(), facts.source, *facts.rows);
  return scans;
}

Arrival StatementAnalysis::record_load(KnownTable& table, LoadTracker::Outcome outcome) {
  changed = written = &table;
  repair.refills = true;
  role = outcome.rebuilds ? StatementRole::kRebuild : StatementRole::kLoad;
  if (table.temporary) role = StatementRole::kQuery;
  repair.fills_same_room = outcome.follows_insert;
  facts.load = std::move(outcome.load);
  facts.load->late_reads = reads_.take_late_reads();
  return {.appends = outcome.only_appends,
          .empties_table = outcome.rebuilds || outcome.is_whole_table,
          .is_incremental_model = placement_.is_incremental_model && placement_.is_generated,
          .follows_delete = outcome.follows_delete,
          .follows_insert = outcome.follows_insert,
          .is_guarded = outcome.is_guarded,
          .follows_update = outcome.follows_update == LoadTracker::Update::kChangesValues,
          .closes_versions = outcome.follows_update == LoadTracker::Update::kClosesVersions,
          .deleted = outcome.synced ? outcome.synced : outcome.replaced,
          .replaced = outcome.replaced,
          .cleared_by_batch = std::move(outcome.cleared_by_batch)};
}

void StatementAnalysis::excuse_target() {
  Read& target = facts.reads[0];
  if (is_fault(target.cause))
    target.excuse = excuse_for_target(context_, binder_.statement(), facts, placement_.is_generated);
}

void StatementAnalysis::propose_incremental(const Rebuild& rebuild,
                                            const std::vector<const Relation*>& scans) {
  for (size_t i = 0; i < scans.size(); ++i) {
    if (!loads_whole_history(facts.reads[i])) continue;
    facts.incremental_form = incremental_form(rebuild, *scans[i], placement_);
    return;
  }
}

void StatementAnalysis::analyze(const ast::Merge& merge) {
  KnownTable& table = script_.table(merge.target.table.text);
  const Source& target = binder_.bind_merge(merge);
  const InsertedValues feed(context_, *table.facts, binder_.statement());
  reads_.add_target(binder_.statement(), target, &feed, false, nullptr);
  read_sources(target.relation);
  find_unfit_inserts(context_.graph, binder_.statement(), placement_, *facts.rows);
  Arrival arrival = record_load(table, loads_.merged(context_, table, feed, binder_.statement(), target));
  // After a DELETE, a key only keeps the batch from repeating itself.
  if (!never_matches(merge)) arrival.replaced.reset();
  arrival.syncs = !never_matches(merge) && has_clause(merge, ast::MergeClause::When::kNotMatchedBySource);
  check_rows({context_, binder_.statement(), &target, *scope().sources[1]->relation, feed, table, placement_,
              arrival},
             statement_, options_.explain, facts);
  hold_to_surroundings(context_, feed, placement_, facts);
  excuse_target();
  repair.refills = feed.inserts();
  repair.clears =
      std::ranges::count(merge.clauses, ast::MergeClause::Action::kDelete, &ast::MergeClause::action) > 0;
  if (role == StatementRole::kRebuild) role = StatementRole::kLoad;
  // The edit that keeps an overwrite from deleting history is also the one that prunes it.
  const std::optional<WindowConflict>& loss = facts.load->loss;
  Read& read = facts.reads[0];
  if (read.cause == Cause::kBySource && never_matches(merge) && loss &&
      same_name(loss->column, read.column) && loss->doubt == WindowConflict::Doubt::kNone)
    read.remedy = loss->remedy;
  // A split would carry the disagreement into two statements, where it no longer shows.
  if (loss || facts.load->duplicates || facts.load->partial_partition) read.remedy.otherwise.clear();
}

void StatementAnalysis::analyze(const ast::Change& change) {
  KnownTable& table = script_.table(change.target.table.text);
  const Source& target = binder_.bind_change(change);
  Erasure erasure = change.deletes ? erasure_by(context_, change.where, scope(), target) : Erasure();
  reads_.add_target(binder_.statement(), target, nullptr, erasure.kind == Erasure::Kind::kEverything,
                    &change);
  std::vector<const ast::Expr*> values;
  for (const ast::Assignment& assignment : change.assignments) values.push_back(assignment.value);
  read_sources(target.relation, values);
  find_missing_columns(context_.graph, binder_.statement(), change, placement_, *facts.rows);
  excuse_target();
  role = table.temporary ? StatementRole::kQuery : StatementRole::kLoad;
  if (change.deletes) {
    changed = &table;
    repair.clears = erasure.kind != Erasure::Kind::kUnrelated;
    if (erasure.kind == Erasure::Kind::kEverything) emptied = &table;
    loads_.erased(table, std::move(erasure), facts.keyword);
  } else {
    const auto closes = [&](const ast::Assignment& each) {
      return ends_a_version(context_.graph, each, conjuncts(change.where), scope(), target);
    };
    loads_.updated(table, std::ranges::any_of(change.assignments, closes)
                              ? LoadTracker::Update::kClosesVersions
                              : LoadTracker::Update::kChangesValues);
    changed = &table;
    repair.updates = true;
  }
}

void StatementAnalysis::analyze(const ast::Insert& insert) {
  KnownTable& table = script_.table(insert.table.text);
  reads_.add_written(insert.table, table);
  for (const ast::Expr* value : insert.values) binder_.bind_value(value);
  std::optional<InsertedValues> feed;
  Relation* rows = insert.query != nullptr ? &binder_.bind_result(*insert.query) : nullptr;
  if (rows != nullptr) feed.emplace(context_, *table.facts, *rows, insert.columns);
  const std::vector<const Relation*> scans = read_sources(nullptr, insert.values);
  find_unfit_insert(context_.graph, insert, rows, placement_, *facts.rows);
  const Arrival arrival = record_load(table, loads_.inserted(context_, table, feed ? &*feed : nullptr));
  if (feed)
    check_rows({context_, binder_.statement(), nullptr, *rows, *feed, table, placement_, arrival}, statement_,
               options_.explain, facts);
  if (feed) hold_to_surroundings(context_, *feed, placement_, facts);
  if (role == StatementRole::kRebuild && feed)
    propose_incremental({context_, *feed, table.facts, *rows, insert.query->source, &insert,
                         placement_.emptied == &table ? placement_.previous : std::string_view()},
                        scans);
}

void StatementAnalysis::analyze(const ast::Truncate& truncate) {
  KnownTable& table = script_.table(truncate.table.text);
  reads_.add_written(truncate.table, table);
  changed = emptied = &table;
  repair.clears = true;
  loads_.erased(table, {Erasure::Kind::kEverything}, facts.keyword);
}

void StatementAnalysis::analyze(const ast::CreateTable& create, Table declared) {
  using Kind = ast::CreateTable::Kind;
  if (create.kind != Kind::kTable) {
    if (create.query != nullptr) facts.defines = create.table.text;
    // A definition reads nothing, and following each one of a chain to its end would take quadratic time.
    binder_.follow_views_to(limits::kViewsBehindDefinition);
    if (options_.explain && create.query != nullptr) analyze_reads(create.query, {});
    for (Read& read : facts.reads) {
      read = {.table = std::move(read.table),
              .name_span = read.name_span,
              .layout = read.layout,
              .verdict = Verdict::kNotRead,
              .cause = Cause::kNone,
              .evidence = &evidence::kViewDefinition,
              .view = std::move(read.view)};
    }
    script_.create(std::make_shared<Table>(std::move(declared)), create.temporary);
    return;
  }
  if (create.copies_rows && !create.temporary) {
    facts.defines = create.table.text;
    facts.copies = create.original.text;
  }
  Relation* query = create.query != nullptr ? &binder_.bind_result(*create.query) : nullptr;
  std::vector<const Relation*> scans;
  if (query != nullptr) {
    reads_.add_written(create.table, script_.table(create.table.text));
    scans = read_sources(nullptr);
    const std::vector<Column*>* columns =
        declared.columns.empty() ? ordered_columns(context_.graph, *query) : nullptr;
    for (size_t i = 0; columns != nullptr && i < columns->size(); ++i) {
      declared.columns.push_back({std::string((*columns)[i]->name), type_of(context_.graph, *(*columns)[i])});
      declared.all_columns_known = true;
    }
  }
  // The table may be there already, with its rows.
  if (create.if_missing) {
    role = StatementRole::kFirstBuild;
    if (!script_.table(create.table.text).created)
      script_.create(std::make_shared<Table>(std::move(declared)), create.temporary);
    return;
  }
  const TablePtr created = std::make_shared<Table>(std::move(declared));
  std::optional<InsertedValues> feed;
  if (query != nullptr) feed.emplace(context_, *created, *query, ast::List<std::string_view>());
  if (feed && create.replaces && !create.temporary)
    // A framework's config has the layout.
    propose_incremental({context_,
                         *feed,
                         placement_.is_generated ? script_.table(create.table.text).facts : created,
                         *query,
                         create.query->source,
                         nullptr,
                         {},
                         &create},
                        scans);
  KnownTable& table = script_.create(created, create.temporary);
  changed = &table;
  repair = {.refills = true, .clears = true};
  if (!create.copies_rows && (feed || table.temporary || create.replaces))
    loads_.created(context_, table, feed && !placement_.is_last ? &*feed : nullptr,
                   feed ? create.query->source : "");
  if (!feed) return;
  if (table.rows) table.rows->has_column_list = !create.columns.empty();
  facts.reads[0].layout = table.facts;
  // A query that reads the table which it replaces has seen the old columns.
  const auto is_own = [&table](const Relation* scan) { return scan->table->key == table.key; };
  std::vector<TableColumn> columns;
  if (!table.temporary && !table.is_framework_batch() && std::ranges::none_of(context_.graph.scans, is_own)) {
    Placement own = placement_;
    own.is_generated = create.columns.empty();
    const Arrival arrival;
    const LoadedRows loaded{context_, binder_.statement(), nullptr, *query, *feed, table, own, arrival};
    find_missing_columns(loaded, facts.source, *facts.rows);
    find_unfit_partitioning(loaded, *facts.rows);
    if (options_.explain && placement_.is_generated) columns = loaded.columns();
  }
  facts.reads[0].temporary = table.temporary_number();
  table.staging = true;
  written = &table;
  role = create.replaces && !table.temporary ? StatementRole::kRebuild : StatementRole::kQuery;
  facts.load = std::make_unique<Load>();
  if (role == StatementRole::kRebuild && !table.is_framework_batch()) {
    facts.load->mode = WriteMode::kRebuild;
    facts.load->is_listed = true;
    facts.load->columns = std::move(columns);
    if (std::ranges::any_of(context_.graph.scans, is_own))
      facts.load->unseen = "it reads back rows of its own table";
  }
  facts.load->late_reads = reads_.take_late_reads();
}

void StatementAnalysis::analyze_reads(const ast::Query* query, ast::List<const ast::Expr*> values) {
  if (query != nullptr) binder_.bind_result(*query);
  for (const ast::Expr* value : values) binder_.bind_value(value);
  read_sources(nullptr, values);
}

}  // namespace prunelint
