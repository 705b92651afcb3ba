#include "analysis/script/reads.h"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/cost/billing.h"
#include "analysis/cost/measure.h"
#include "analysis/feeds/risks.h"
#include "analysis/names/binder.h"
#include "analysis/names/columns.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/merge.h"
#include "analysis/pruning/purpose.h"
#include "analysis/pruning/pushdown.h"
#include "analysis/remedies/pairing.h"
#include "analysis/script/excuses.h"
#include "analysis/windows/conditions.h"
#include "catalog/table_name.h"

namespace prunelint {
namespace {

using When = ast::MergeClause::When;

constexpr Micros kLongTermAge = 90 * kDay;
constexpr Micros kLongestHistory = 3653 * kDay;

bool changes_rows(const Relation& statement) {
  return statement.merge == nullptr || has_clause(*statement.merge, When::kMatched) ||
         has_clause(*statement.merge, When::kNotMatchedBySource);
}

bool runs_up_to_now(const ValueRange& window) {
  if (!window.exact || window.intervals.size() != 1 || window.intervals[0].low || !window.intervals[0].high)
    return false;
  const Point& end = window.intervals[0].high->point;
  return end.anchor && (end.anchor->kind == Anchor::Kind::kClock || end.anchor->is_run_time);
}

bool is_joined_by(const ast::Expr& test, const Scope& scope) {
  return test.kind == ast::Kind::kCompare && test.compare == ast::Compare::kEq && scope.sources.size() > 1;
}

// Only a table that is partitioned by the time of ingestion has `_PARTITIONTIME`.
bool is_filtered_on_ingestion(Graph& graph, const Relation& scan) {
  std::vector<ColumnRef> columns;
  const auto is_pseudo = [](const ast::Expr& part) {
    return part.kind == ast::Kind::kName &&
           (same_name(part.path.back(), kPartitionTime) || same_name(part.path.back(), kPartitionDate));
  };
  for (const Use& use : scan.uses) {
    Scope* scope = use.reader->scope;
    if (scope != nullptr && scope->where != nullptr && has_part(*scope->where, is_pseudo))
      collect_columns(graph, *scope->where, *scope, columns);
  }
  return std::ranges::any_of(columns, [&scan](const ColumnRef& each) {
    return each.column->owner == &scan && is_pseudo_column(each.column->name) &&
           !same_name(each.column->name, kTableSuffix);
  });
}

}  // namespace

Read& ReadCollector::add(const Relation& scan, Role role) {
  if (!scan.table->facts->partitioning && is_filtered_on_ingestion(graph_, scan)) {
    auto shown = std::make_shared<Table>(*scan.table->facts);
    shown->partitioning = {Partitioning::Kind::kIngestionTime, std::string(kPartitionTime), Type::kTimestamp};
    graph_.script.table(scan.table_name).facts = std::move(shown);
  }
  Read& read =
      facts_.reads.emplace_back(Read{std::string(scan.table_name), role, scan.name_span, scan.table->facts});
  read.evidence = &evidence::kUnknownLayout;
  read.view = scan.view_name;
  read.staging = scan.table->staging;
  read.temporary = scan.table->temporary_number();
  if (const Partitioning* partitions = read.layout->partitions()) read.column = partitions->column;
  return read;
}

void ReadCollector::record(const Judgement& judgement, Read& read) {
  read.verdict = judgement.verdict;
  read.cause = judgement.cause;
  read.evidence = judgement.evidence;
  read.accepted = judgement.accepted;
  read.span = judgement.span;
  read.wrapper_prunes = judgement.wrapper_prunes;
  read.from_fixed_start = judgement.fixed_start.has_value();
  if (read.from_fixed_start && read.cause != Cause::kSubquery &&
      (placement_.is_incremental_model || recurs(options_.schedule)) &&
      options_.now - *judgement.fixed_start > kLongestHistory)
    read.cause = Cause::kVacuous;
  read.disputed = judgement.takes_full_outer_join();
  if (judgement.wrapper != nullptr) read.wrapper = judgement.wrapper->source;
}

// Null for a table of unknown size.
Usage* ReadCollector::meter(Read& read, const Relation& scan, const ValueRange& window) {
  const Table& table = *read.layout;
  if (!table.has_size() || scan.table->temporary) return nullptr;
  const auto usage = std::make_shared<Usage>();
  usage->bounded = coverage_of(window, table, options_.now);
  if (read.cause != Cause::kVacuous && read.cause != Cause::kOrBranch) usage->needed = usage->bounded;
  usage->recent = coverage_since(options_.now - lookback_for(table, read.table), table, options_.now);
  if (const std::optional<Coverage> active = coverage_since(options_.now - kLongTermAge, table, options_.now);
      active && !active->guess)
    usage->long_term = 1 - active->most;
  read.usage = usage;
  return metered_.emplace_back(&scan, usage.get()).second;
}

void ReadCollector::measure(const Relation& statement, ast::List<const ast::Expr*> values) {
  if (metered_.empty()) return;
  auto columns = used_columns(graph_, statement, values);
  for (const auto& [scan, usage] : metered_) usage->columns = std::move(columns[scan]);
  if (facts_.target() == nullptr) return;
  Read& target = facts_.reads[0];
  const auto price = [&target](Remedy& remedy) {
    if (auto* batch = std::get_if<remedy::BoundByBatch>(&remedy.action)) price_staging(target, *batch);
  };
  price(target.remedy);
  std::ranges::for_each(target.remedy.otherwise, price);
}

// Whether the fault lies in one test that can be rewritten by itself.
bool ReadCollector::mend_test(const Judgement& judgement, Read& read) {
  const Dependence other_side = judgement.value == nullptr || judgement.value == judgement.test
                                    ? Dependence::kConstant
                                    : dependence_of(graph_, *judgement.value, *judgement.scope);
  const bool is_list = judgement.test != nullptr && judgement.test->kind == ast::Kind::kInQuery;
  const bool only_subquery = judgement.cause == Cause::kWrapped && judgement.wrapper_prunes &&
                             (other_side == Dependence::kSubquery || is_list);
  if (judgement.cause == Cause::kSubquery || only_subquery) {
    read.remedy = lift_subquery(context_, judgement, read, placement_);
    return true;
  }
  if (judgement.cause != Cause::kWrapped || other_side > Dependence::kUnsure ||
      (judgement.wrapper_prunes && !judgement.prunes()))
    return false;
  read.remedy = unwrap(context_, judgement, read.column);
  return true;
}

bool ReadCollector::mend_ranking(const Relation& scan, const Judgement& judgement, Read& read) {
  std::optional<Remedy> remedy = judgement.evidence == &evidence::kBehindWindow
                                     ? filter_below(context_, scan, judgement, read)
                                     : std::nullopt;
  if (remedy) read.remedy = std::move(*remedy);
  return remedy.has_value();
}

void ReadCollector::add_written(const ast::TableName& name, const KnownTable& table) {
  Relation written;
  written.table = &table;
  written.table_name = name.text;
  written.name_span = name.source;
  record(not_read(evidence::kOnlyWritten), add(written, Role::kTarget));
}

bool ReadCollector::filters_on_time(const Relation& statement) {
  const auto has_filter = [this](const Relation* relation) {
    return !time_filters(context_, *relation->scope).empty();
  };
  if (has_filter(&statement) || std::ranges::any_of(graph_.selects, has_filter)) return true;
  const auto is_staged_by_time = [this](const Relation* scan) {
    const StagedRows* rows = graph_.script.rows_of(*scan->table);
    return rows != nullptr && rows->inputs_windowed;
  };
  if (std::ranges::any_of(graph_.scans, is_staged_by_time)) return true;
  return statement.merge != nullptr &&
         std::ranges::any_of(statement.merge->clauses, [&](const ast::MergeClause& clause) {
           return !time_filters_in(context_, clause.condition, clause_scope(statement, clause)).empty();
         });
}

void ReadCollector::add_target(const Relation& statement, const Source& target, const InsertedValues* feed,
                               bool wipes, const ast::Change* change) {
  Read& read = add(*target.relation, Role::kTarget);
  facts_.target_alias = target.alias;
  facts_.inserts = feed != nullptr && feed->inserts();
  if (wipes) {
    record({Verdict::kFull, Cause::kWipe, &evidence::kWipe, Acceptance::kUnsure}, read);
    if (Usage* usage = meter(read, *target.relation, {})) usage->is_rewritten = true;
    return;
  }
  const auto [judgement, subject] = judge_target(context_, statement, target);
  record(judgement, read);
  if (read.span.empty()) read.span = statement.scope->where->source;
  ValueRange touched;
  if (!subject.carriers.empty()) {
    read.column = subject.carriers[0].ref.column->name;
    if (options_.explain || read.layout->has_size()) touched = touched_window(context_, statement, subject);
    if (options_.explain) read.window = touched;
  }
  const BoundRequest request{
      context_, statement, target, feed, placement_, change, judgement.verdict == Verdict::kRuntime};
  if (Usage* usage = meter(read, *target.relation, touched)) {
    usage->is_rewritten = changes_rows(statement);
    usage->is_plain_delete = facts_.kind == StatementKind::kDelete && graph_.subqueries.empty();
    if (!usage->needed && read.cause != Cause::kOrBranch)
      usage->needed = coverage_of(needed_window(request), *read.layout, options_.now);
  }
  if (read.staging || !is_fault(read.cause) ||
      (judgement.prunes() && !options_.strict && !read.hides_a_fault()))
    return;
  facts_.filters_on_time = (!read.layout->layout_known() || read.layout->partition_type() == Type::kInt64) &&
                           filters_on_time(statement);

  facts_.deletes_unmatched =
      statement.merge != nullptr && has_clause(*statement.merge, When::kNotMatchedBySource);
  if (defeats_added_bounds(judgement.cause) || judgement.has_null_safe_key()) {
    read.remedy = reshape_target(request, read);
  } else if (!mend_test(judgement, read)) {
    // A bound in ON would hand the rows outside it to NOT MATCHED BY SOURCE.
    read.remedy = facts_.deletes_unmatched ? reshape_target(request, read) : bound_target(request);
  } else if (read.layout->partitions() != nullptr && change != nullptr &&
             judgement.cause == Cause::kSubquery) {
    read.remedy.otherwise = {bound_by_data(request)};
  }
  read.pairing = pairing_of(request);

  // Without a layout it is not known that the edit would prune anything.
  read.remedy.may_edit = read.layout->layout_known();
}

// The date filters anywhere in the statement on the scan's own columns.
const std::vector<ReadCollector::FilterOnBase>& ReadCollector::filters_on(const Relation& scan) {
  if (!filters_by_scan_) {
    filters_by_scan_.emplace();
    for (const Relation* select : graph_.selects) {
      for (const TimeFilter& filter : time_filters(context_, *select->scope)) {
        for (const Column* base : base_columns(graph_, *filter.column.column))
          (*filters_by_scan_)[base->owner].emplace_back(base, &filter);
      }
    }
  }
  return (*filters_by_scan_)[&scan];
}

const TimeFilter* ReadCollector::filter_on(const Relation& scan, std::string_view other_than,
                                           std::string* base_name) {
  for (const auto& [base, filter] : filters_on(scan)) {
    if (same_name(base->name, other_than)) continue;
    if (base_name != nullptr) *base_name = base->name;
    return filter;
  }
  return nullptr;
}

void ReadCollector::explain_fault(const Relation& scan, const Judgement& judgement, Read& read) {
  const Purpose purpose = purpose_of(graph_, scan);
  read.watermark = purpose == Purpose::kWatermark;
  read.free = purpose == Purpose::kMetadata;
  // Without the cast, `ON CAST(b.branch AS FLOAT64) = l.branch` would prune nothing either.
  if (read.cause == Cause::kWrapped && judgement.value != nullptr && judgement.value != judgement.test &&
      dependence_of(graph_, *judgement.value, *judgement.scope, nullptr) >= Dependence::kOtherRow &&
      !judgement.value->traits.query && is_joined_by(*judgement.test, *judgement.scope))
    read.cause = Cause::kJoinOnly;
  if (const TimeFilter* other = filter_on(scan, read.column, &read.other_time_base)) {
    read.other_time_filter = other->column.column->name;
    read.other_base_is_a_time = same_name(read.other_time_filter, read.other_time_base) &&
                                other->column.column->value == nullptr &&
                                is_temporal(common_type(other->window, other->window));
  }
  if (!read.watermark && facts_.target() != nullptr) read.excuse = excuse_for_source(context_, scan, read);
  if (!read.watermark && (mend_test(judgement, read) || mend_ranking(scan, judgement, read))) return;
  read.remedy = read.cause == Cause::kOrBranch && !read.watermark
                    ? Remedy{remedy::BoundEveryBranch{}, read.column}
                    : Remedy{remedy::BoundSource{!read.watermark && read.other_time_filter.empty() &&
                                                 mixes_periods(graph_, scan, read.column)},
                             read.column};
}

ValueRange ReadCollector::judge_partitioned(Pushdown& pushdown, Relation& scan, Read& read) {
  Reach reach = pushdown.judge_scan(scan);
  record(reach.judgement, read);
  const bool has_fixed_start = read.from_fixed_start && read.cause != Cause::kSubquery;
  read.up_to_now = read.verdict == Verdict::kPruned && (runs_up_to_now(reach.window) || has_fixed_start) &&
                   filter_on(scan, read.column) == nullptr && purpose_of(graph_, scan) == Purpose::kRows;
  if (!reach.entry.empty()) read.name_span = reach.entry;
  if (const TimeFilter* other = has_fixed_start ? filter_on(scan, read.column) : nullptr;
      other != nullptr && other->window.has_lower_bound() && other->window.intervals[0].low->point.anchor)
    read.cause = Cause::kNoBound;
  if (is_fault(read.cause) && (!reach.judgement.prunes() || options_.strict || read.hides_a_fault()) &&
      !read.staging)
    explain_fault(scan, reach.judgement, read);
  return std::move(reach.window);
}

// A filter that is a subquery, or that stands above a dedup, prunes on no column. The verdict stays unknown,
// since the name may be that of a view.
void ReadCollector::judge_for_any_layout(Pushdown& pushdown, Relation& scan, Read& read) {
  std::optional<Reach> first;
  for (const auto& [base, filter] : filters_on(scan)) {
    Reach reach = pushdown.judge_as_partitioned_on(scan, base->name);
    const Judgement& own = reach.judgement;
    if (own.verdict != Verdict::kFull ||
        (own.cause != Cause::kSubquery && own.evidence != &evidence::kBehindWindow))
      return;
    if (!first) first = std::move(reach);
  }
  if (!first || purpose_of(graph_, scan) != Purpose::kRows) return;
  record(first->judgement, read);
  read.verdict = Verdict::kUnknown;
  read.accepted = Acceptance::kUnsure;
  read.column = filters_on(scan)[0].first->name;
  if (!first->entry.empty()) read.name_span = first->entry;
  if (!mend_test(first->judgement, read) && !mend_ranking(scan, first->judgement, read))
    read.remedy = {remedy::BoundSource{mixes_periods(graph_, scan, read.column)}, read.column};
  read.remedy.assumptions.push_back({Assumption::Kind::kSourceIsLaidOut, read.column});
}

// Returns the window that the read is filtered to, as far as it is needed.
ValueRange ReadCollector::judge_source(Pushdown& pushdown, Relation& scan, Read& read, bool needs_window) {
  if (read.layout->partitions() != nullptr) return judge_partitioned(pushdown, scan, read);
  if (read.layout->layout_known()) {
    record({Verdict::kFull, Cause::kUnpartitioned, &evidence::kUnpartitioned, Acceptance::kAccepted}, read);
  } else if (facts_.target() != nullptr && !read.staging && !read.layout->is_opaque_view &&
             !is_all_template(read.table)) {
    judge_for_any_layout(pushdown, scan, read);
  }
  const TimeFilter* filter = needs_window ? filter_on(scan, {}) : nullptr;
  if (filter == nullptr) return {};
  read.column = filter->column.column->name;
  return filter->window;
}

std::vector<const Relation*> ReadCollector::add_sources(const Relation* target) {
  Pushdown pushdown(context_);
  FeedingSearch feeding;
  std::vector<const Relation*> scans(facts_.reads.size());
  std::map<std::string, std::pair<size_t, ValueRange>> late_windows;
  facts_.reads.reserve(scans.size() + graph_.scans.size());
  // A macro that is missing may read a CTE which nothing else does.
  const bool has_hidden_reader = std::ranges::any_of(
      graph_.scans, [](const Relation* scan) { return is_all_template(scan->table_name); });
  for (Relation* scan : graph_.scans) {
    if (scan == target) continue;
    scans.push_back(scan);
    Read& read = add(*scan, Role::kSource);
    if (!is_live(*scan)) {
      record(has_hidden_reader ? undecided(evidence::kHiddenReader) : not_read(evidence::kNoRows), read);
      continue;
    }
    const bool may_be_late = facts_.target() != nullptr && late_data_of(*read.layout, read.table).has_value();
    const ValueRange window = judge_source(pushdown, *scan, read, options_.explain || may_be_late);
    if (options_.explain) read.window = window;
    meter(read, *scan, window);
    if (may_be_late && purpose_of(graph_, *scan) == Purpose::kRows) {
      auto& [index, united] =
          late_windows.try_emplace(scan->table->key, facts_.reads.size() - 1, ValueRange::none())
              .first->second;
      united = unite(std::move(united), window);
    }
  }

  // In a join, the table that has the window is the one that drives the load.
  const bool some_source_is_windowed = std::ranges::any_of(facts_.reads, [](const Read& read) {
    return read.role == Role::kSource && read.verdict == Verdict::kPruned && !read.hides_a_fault();
  });
  for (size_t i = 0; i < scans.size(); ++i) {
    Read& read = facts_.reads[i];
    if (scans[i] == nullptr || (!is_fault_of_statement(read.cause) && !read.up_to_now)) continue;
    const Feeding way = read.layout->rebuilt ? Feeding::kLookup : feeding.of(*scans[i]);
    const bool has_own_filter =
        !read.other_time_filter.empty() || (attempts_a_bound(read.cause) && !read.up_to_now);
    read.drives_load = way == Feeding::kAlone || (way == Feeding::kFirstInJoin && !some_source_is_windowed) ||
                       has_own_filter;
  }
  for (const auto& [table, late] : late_windows) {
    if (std::optional<LateRead> risk = find_late_read(facts_.reads[late.first], late.second))
      late_reads_.push_back(std::move(*risk));
  }
  return scans;
}

}  // namespace prunelint
