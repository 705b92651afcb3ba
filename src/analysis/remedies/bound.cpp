#include "analysis/remedies/bound.h"

#include <algorithm>
#include <utility>

#include "analysis/feeds/erasure.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/pruning/merge.h"
#include "analysis/remedies/doubts.h"
#include "analysis/remedies/spelling.h"
#include "analysis/state/script_state.h"
#include "analysis/values/transform.h"
#include "analysis/windows/flow.h"
#include "text/format.h"

namespace prunelint {
namespace {

using ast::Expr;

const Table& table_of(const BoundRequest& request) { return *request.target.relation->table->facts; }

bool inserts(const BoundRequest& request) { return request.feed != nullptr && request.feed->inserts(); }

std::string_view clause_name(const BoundRequest& request) {
  return request.statement.merge != nullptr ? "ON" : "WHERE";
}

bool excludes_history(const Window& window) {
  return window.has_lower_bound() && std::ranges::none_of(window.intervals, [](const Interval& interval) {
           const Point& start = interval.low->point;
           return !start.anchor && is_temporal(start.type) && year_of(start.literal) <= kEpochYear;
         });
}

struct Proposal {
  std::string sql;
  bool valid_here = false;
  Rewrite::Basis basis;
};

std::optional<Proposal> propose(const BoundRequest& request, const Partitioning& partitions, Type type,
                                const Window& window) {
  if (!excludes_history(window)) return std::nullopt;
  Context& context = request.context;
  std::string column = column_sql(request.target, partitions.column);
  Window source = window;
  // DATE(column) prunes a TIMESTAMP and a DATETIME alike, so it needs no type.
  if (type == Type::kUnknown) {
    type = Type::kDate;
    column = keyword("DATE(", context.lower_case) + column + ")";
    Transform to_date{Transform::Kind::kConvert, Type::kTimestamp, type};
    to_date.assumed = true;
    source = image({to_date}, std::move(source));
  }
  const std::optional<Window> rounded = rounded_outward(std::move(source), partitions, type);
  const std::optional<Predicate> predicate =
      rounded ? spell(*rounded, column, context.lower_case) : std::nullopt;
  if (!predicate) return std::nullopt;
  const uint32_t version = context.graph.script.variables.latest_version();
  const bool qualified =
      request.statement.scope->sources.size() == 1 || column.find('.') != std::string::npos;
  return Proposal{
      predicate->sql,
      qualified && means_the_same(context, *rounded, version, table_of(request), request.statement.scope),
      basis_of(window)};
}

// The windows that the condition implies for the partition column, one for each conjunct that equates it.
std::vector<Window> implied_windows(const BoundRequest& request, const ColumnRef& column) {
  Context& context = request.context;
  Scope& scope = *request.statement.scope;
  const Subject subject = subject_for(context.graph, column);
  std::vector<Window> windows;
  for (const Expr* conjunct : conjuncts(scope.where)) {
    if (conjunct->kind != ast::Kind::kCompare && conjunct->kind != ast::Kind::kOr) continue;
    if (!trace(context.graph, *conjunct, scope, subject) ||
        window_under(context, *conjunct, scope, subject, Joins::kIgnore).has_lower_bound())
      continue;
    windows.push_back(window_under(context, *conjunct, scope, subject, Joins::kFollow));
  }
  // With no INSERT, a match outside the bounds of all the WHEN clauses has no effect.
  if (request.feed != nullptr && !request.feed->inserts()) {
    Window touched = touched_window(context, request.statement, subject);
    if (touched.has_lower_bound()) windows.push_back(std::move(touched));
  }
  return windows;
}

// What the source says a key's partition value is, where the condition does not.
Window claimed_window(const BoundRequest& request, std::string_view column) {
  if (inserts(request)) return request.feed->window_for(column, Feed::Rows::kAll);
  // With no INSERT to say which value goes where, only a table's own column of that name counts.
  Graph& graph = request.context.graph;
  Scope& scope = *request.statement.scope;
  const ColumnRef namesake = find_in_sources(graph, scope, column, 1, scope.sources.size());
  if (namesake.column == nullptr) return {};
  const std::vector<const Column*> bases = base_columns(graph, *namesake.column);
  const bool is_own = !bases.empty() && std::ranges::all_of(bases, [column](const Column* base) {
    return same_name(base->name, column);
  });
  return is_own ? window_of(request.context, namesake, scope) : Window();
}

const std::string& step_of(const BoundRequest& request, Rewrite& rewrite) {
  return rewrite.basis.step = formatted("add `AND {}` to {}", rewrite.predicate, clause_name(request));
}

Rewrite adding(const BoundRequest& request, const Proposal& proposal, std::string condition) {
  Rewrite rewrite{Safety::kManual, {}, std::move(condition), proposal.sql};
  rewrite.basis = proposal.basis;
  rewrite.advice = step_of(request, rewrite);
  if (!proposal.valid_here) {
    rewrite.advice += ", once each name in it means there what it means in the source";
    return rewrite;
  }
  rewrite.safety = rewrite.condition.empty() ? Safety::kSafe : Safety::kUnsafe;
  rewrite.edits = append_conjunct(*request.statement.scope->where, proposal.sql, request.text,
                                  request.context.lower_case);
  return rewrite;
}

// Why a bound that is right in the text may not be right at run time.
std::string caveat(const BoundRequest& request, const Window& window, const Partitioning& partitions) {
  bool from_view = false;
  window.for_each_end([&](const End& end) {
    from_view = from_view || (!end.test.empty() && !window.staged && !lies_within(end.test, request.text));
  });
  if (from_view) return "the view that sets this window is as declared, and stays so";
  bool earlier_clock = false;
  window.for_each_end(
      [&](const End& end) { earlier_clock = earlier_clock || (window.staged && end.point.sql.reads_clock); });
  if (earlier_clock && partitions.grain < Grain::kDay)
    return "this statement starts within an hour of the one that stages its source";
  return window.lenient ? "the source's own bound holds for the value as it is converted" : "";
}

Rewrite manual_bound(const BoundRequest& request, const Partitioning& partitions, bool equated,
                     const Window& claimed) {
  const std::string variable =
      "first_" + lower_case(partitions.column.substr(partitions.column.starts_with('_') ? 1 : 0));
  Rewrite rewrite;
  rewrite.predicate = column_sql(request.target, partitions.column) + " >= " + variable;
  const std::vector<Source*>& sources = request.statement.scope->sources;
  const std::string_view from = sources.size() > 1 && sources[1]->relation->kind == Relation::Kind::kScan
                                    ? sources[1]->relation->name_span
                                    : "<the batch, as the query gives it>";
  rewrite.declaration = formatted("DECLARE {} DEFAULT (SELECT MIN({}) FROM {});", variable, partitions.column,
                                  sources.size() == 1 ? "<the keys with their dates>" : from);
  rewrite.snippet =
      formatted("{}\n... {} ... AND {}", rewrite.declaration, clause_name(request), rewrite.predicate);
  if (equated) {
    rewrite.advice = formatted("take the bound from the batch: keep its earliest `{}` in a variable and {}",
                               partitions.column, step_of(request, rewrite));
  } else if (sources.size() == 1) {
    rewrite.advice = formatted(
        "add `AND {}` to WHERE if the rows lie in a known range; otherwise stage the keys with their dates, "
        "or cluster the table on the key",
        rewrite.predicate);
  } else if (claimed.stamped) {
    rewrite.advice = formatted(
        "`{}` is set anew by each load, so a key's old row lies in an older partition and any bound would "
        "{}; "
        "partition on a date that never changes for a key, or cluster on the key",
        partitions.column, inserts(request) ? "insert it again" : "miss it");
    rewrite.predicate.clear();
    rewrite.snippet = formatted(
        "CREATE OR REPLACE TABLE <new table> PARTITION BY <creation date> CLUSTER BY <key> AS SELECT * FROM "
        "{};",
        request.target.relation->name_span);
  } else {
    rewrite.advice = formatted(
        "no window on `{0}` is known for the source, so a guessed bound could {1}; if a key's `{0}` never "
        "changes, stage the keys with their dates and {2}",
        partitions.column, inserts(request) ? "duplicate rows" : "miss rows", step_of(request, rewrite));
  }
  return rewrite;
}

// With no layout the column is a guess, so the predicate is only shown.
Rewrite bound_without_layout(const BoundRequest& request) {
  Rewrite rewrite;
  for (const std::string_view column :
       request.feed != nullptr ? request.feed->columns() : std::vector<std::string_view>()) {
    const Window window = request.feed->window_for(column, Feed::Rows::kAll);
    const Type type = common_type(window, window);
    if (window.stamped || !is_about_time(window, column)) continue;
    const std::optional<Proposal> proposal =
        propose(request, {Partitioning::Kind::kTimeColumn, std::string(column)},
                is_temporal(type) ? type : Type::kDate, window);
    if (!proposal) continue;
    rewrite.predicate = proposal->sql;
    rewrite.advice = step_of(request, rewrite);
    rewrite.condition =
        formatted("the table is partitioned on `{}` and a key never moves to another partition", column);
    return rewrite;
  }
  rewrite.predicate = formatted("{}.<partition column> >= <start>", request.target.alias);
  rewrite.advice =
      step_of(request, rewrite) + ", with a constant start that covers every row this statement may match";
  return rewrite;
}

}  // namespace

Rewrite bound_target(const BoundRequest& request) {
  const Table& table = table_of(request);
  if (table.partitions() == nullptr) return bound_without_layout(request);
  const Partitioning& partitions = *table.partitions();
  const Type type = table.partition_type();
  const ColumnRef column{&request.target,
                         find_column(request.context.graph, *request.target.relation, partitions.column)};

  // The condition implies the bound already, so spelling it out changes no row.
  const std::vector<Window> implied = implied_windows(request, column);
  Partitioning unrounded = partitions;
  unrounded.range_width = 1;
  for (const Window& window : implied) {
    const std::optional<Proposal> proposal = propose(request, unrounded, type, window);
    if (!proposal) continue;
    return adding(request, *proposal, caveat(request, window, partitions));
  }
  const bool equated = std::ranges::any_of(implied, [](const Window& window) { return !window.admits_null; });
  Window claimed = equated ? Window() : claimed_window(request, partitions.column);
  if (only_starts_history(request, claimed)) claimed = {};
  const std::string_view change_time =
      table.stable_partition == true ? "" : change_time_behind(request, partitions.column);
  if (!equated && !change_time.empty() && picks_among_versions(request)) claimed.stamped = true;
  const bool has_width = type != Type::kInt64 || partitions.range_width > 0;
  const std::optional<Proposal> proposal =
      claimed.stamped || !has_width ? std::nullopt : propose(request, partitions, type, claimed);
  if (!proposal) return manual_bound(request, partitions, equated, claimed);
  std::string condition = caveat(request, claimed, partitions);
  if (table.stable_partition != true)
    condition = formatted("a key never moves to another partition{}{}{}",
                          change_time.empty() ? "" : formatted(" (it does if `{}` changes)", change_time),
                          condition.empty() ? "" : ", and ", condition);
  return adding(request, *proposal, std::move(condition));
}

Window needed_window(const BoundRequest& request) {
  const Partitioning* partitions = table_of(request).partitions();
  if (partitions == nullptr) return {};
  const ColumnRef column{&request.target,
                         find_column(request.context.graph, *request.target.relation, partitions->column)};
  for (Window& window : implied_windows(request, column)) {
    if (excludes_history(window)) return std::move(window);
  }
  const Window claimed = claimed_window(request, partitions->column);
  return claimed.stamped || !excludes_history(claimed) ? Window() : claimed;
}

bool loads_whole_partitions(const BoundRequest& request) {
  const Partitioning* partitions = table_of(request).partitions();
  if (partitions == nullptr || partitions->kind == Partitioning::Kind::kIntegerRange || !inserts(request))
    return false;
  const Window window = request.feed->window_for(partitions->column, Feed::Rows::kInserted);
  const Type type = table_of(request).partition_type();
  return window.filtered && window.exact && !window.stamped && window.has_lower_bound() &&
         std::ranges::all_of(window.intervals, [&](const Interval& interval) {
           return !interval.low->rows_from && lower_edge(*interval.low, type).aligned_to(partitions->grain);
         });
}

Rewrite advise_on_target(const BoundRequest& request, const Read& read) {
  Rewrite rewrite;
  const std::string column = read.column.empty() ? formatted("{}.<partition column>", request.target.alias)
                                                 : column_sql(request.target, read.column);
  if (read.cause == Cause::kUnpartitioned) {
    rewrite.advice =
        "if the table is large, recreate it with partitions on a date that the statement can bound, or "
        "clustered on the key";
    rewrite.snippet = formatted(
        "CREATE TABLE <new table> PARTITION BY <date> CLUSTER BY <key> AS SELECT * FROM {};", read.name_span);
    return rewrite;
  }
  if (read.cause == Cause::kNoBound) {
    rewrite.advice =
        "spell the null-safe match as `(a = b OR (a IS NULL AND b IS NULL))`, in its own parentheses";
    return rewrite;
  }
  rewrite.predicate = column + " >= <start>";
  if (read.cause == Cause::kOrBranch) {
    rewrite.advice = formatted(
        "bound every branch, as in `(... OR ...) AND {}`, or split the statement in two", rewrite.predicate);
    return rewrite;
  }
  const bool keyed = !never_matches(*request.statement.merge);
  rewrite.advice =
      keyed ? "overwrite the window instead: with `ON FALSE` there is no join, and a bound on NOT MATCHED BY "
              "SOURCE prunes"
            : formatted(
                  "bound NOT MATCHED BY SOURCE with constants that match the source's window, as in `AND {}`",
                  rewrite.predicate);
  rewrite.snippet =
      formatted("ON FALSE\nWHEN NOT MATCHED BY SOURCE AND {} THEN DELETE\nWHEN NOT MATCHED THEN INSERT ROW",
                rewrite.predicate);
  return rewrite;
}

}  // namespace prunelint
