#include <algorithm>
#include <unordered_set>

#include "analysis/feeds/starts.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/locality.h"
#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/names/vocabulary.h"
#include "analysis/rows/faults.h"
#include "analysis/windows/constants.h"
#include "text/ascii.h"

// Finds a stored figure that is worked out from the batch's part of its rows.
namespace prunelint {
namespace {

using ast::Expr;
using SeenPart = PartialAggregate::Part;

// A longer window on the clock is more often the figure's own period than a batch.
constexpr Micros kLongestBatch = 8 * kDay;

bool is_named(const Expr& call, std::initializer_list<std::string_view> names) {
  return call.kind == ast::Kind::kCall &&
         std::ranges::any_of(names, [&call](std::string_view name) { return same_name(call.text, name); });
}

// The newest rows are all in the batch, so a maximum or a last value is right.
bool needs_earlier_rows(const Expr& call) {
  if (call.over != nullptr && (call.over->descends || !call.over->looks_back)) return false;
  return is_named(call, {"SUM", "COUNT", "COUNTIF", "AVG", "MIN", "APPROX_COUNT_DISTINCT", "STDDEV"}) ||
         (call.over != nullptr && !call.children.empty() &&
          is_named(call, {"ROW_NUMBER", "RANK", "DENSE_RANK", "LAG", "FIRST_VALUE"}));
}

class AggregateSearch {
 public:
  AggregateSearch(const LoadedRows& loaded, const std::vector<TimeTest>& tests)
      : loaded_(loaded), graph_(loaded.graph()), tests_(tests) {
    keep_columns(loaded.rows, {});
  }

  std::optional<PartialAggregate> in(Relation& select) {
    for (const Column* column : item_columns(graph_, select)) {
      if ((!column->value->traits.aggregate && !column->value->traits.window) || !stored_.contains(column))
        continue;
      std::optional<PartialAggregate> found;
      has_part(*column->value, [&](const Expr& call) {
        if (needs_earlier_rows(call))
          found = call.over != nullptr ? in_frame(call, *column, select) : in_group(call, *column, select);
        return found.has_value();
      });
      if (found) return found;
    }
    return std::nullopt;
  }

 private:
  // A rank that is tested only picks rows, even where a star stores it.
  void keep_columns(Relation& relation, std::vector<std::string_view> excepted) {
    const Descent descent(graph_);
    if (!kept_.insert(&relation).second) return;
    for (Relation* operand : relation.operands) keep_columns(*operand, excepted);
    if (relation.select == nullptr) return;
    for (const Expr* condition : {relation.select->where, relation.select->qualify}) {
      std::vector<ColumnRef> tested;
      if (condition != nullptr) collect_columns(graph_, *condition, scope_of(*condition, relation), tested);
      for (const ColumnRef& ref : tested) excepted.push_back(ref.column->name);
    }
    for (const Column* column : item_columns(graph_, relation)) {
      if (std::ranges::any_of(excepted,
                              [column](std::string_view name) { return same_name(name, column->name); }))
        continue;
      for (const Column* behind : columns_behind(graph_, *column)) stored_.insert(behind);
    }
    for (const ast::SelectItem& item : relation.select->items) {
      excepted.insert(excepted.end(), item.except.begin(), item.except.end());
      for (const Source* source : relation.scope->sources) {
        if (item.star && (item.value == nullptr || same_name(item.value->text, source->alias)))
          keep_columns(*source->relation, excepted);
      }
    }
  }

  // Any date among the keys may go with the filtered one, as `event_date` goes with a shard.
  bool may_be_a_period(const Expr* key, Scope& scope) {
    const auto is_dated = [this](const Column* column) {
      return names_a_time(column->name) ||
             (column->value != nullptr &&
              (column->value->traits.hole ||
               is_temporal(type_of(graph_, *column->value, *column->owner->scope)))) ||
             std::ranges::any_of(
                 tests_, [column](const TimeTest& test) { return share_a_column(test.bases, {column}); });
    };
    return key->traits.hole || is_temporal(type_of(graph_, *key, scope)) ||
           std::ranges::any_of(columns_behind(graph_, *key, scope), is_dated);
  }

  // The moving start that the select's rows have passed. It must be on these very rows: the rows of a parent
  // that is picked by its time are all there.
  const TimeTest* start_under(Relation& select, const Expr& call) {
    const std::vector<Relation*> under = relations_under(select);
    const bool has_one_table =
        std::ranges::count_if(under, [](const Relation* each) { return each->select == nullptr; }) == 1;
    const ColumnList inputs = base_columns(graph_, call, *select.scope);
    const auto found = std::ranges::find_if(tests_, [&](const TimeTest& test) {
      const bool is_on_inputs = std::ranges::find_first_of(test.bases, inputs) != test.bases.end();
      return test.anchor() != nullptr && test.scope != select.output_scope &&
             std::ranges::count(under, test.select) > 0 && (has_one_table || is_on_inputs);
    });
    return found != tests_.end() ? &*found : nullptr;
  }

  // A figure that is only ever inserted, such as a first sighting, keeps its value.
  bool is_updated(const Column& figure) const {
    const auto takes_it = [&](const ast::Assignment& assignment) {
      return assignment.value != nullptr &&
             std::ranges::count(columns_behind(graph_, *assignment.value, *loaded_.statement.matched_scope),
                                &figure) > 0;
    };
    return loaded_.placement.is_generated ||
           std::ranges::any_of(loaded_.statement.merge->clauses, [&](const ast::MergeClause& clause) {
             return clause.when == ast::MergeClause::When::kMatched &&
                    std::ranges::any_of(clause.assignments, takes_it);
           });
  }

  bool is_a_batch(const TimeTest& start, const Column& figure) const {
    const auto is_stamp = [this](std::string_view column) {
      const Window window = loaded_.feed.window_for(column, Feed::Rows::kInserted);
      return window.stamped && !window.filtered && window.has_lower_bound() &&
             window.intervals[0].low->point.anchor && window.intervals[0].low->point.aligned_to(Grain::kDay);
    };
    if (start.anchor()->is_watermark()) return true;
    return start.anchor()->kind == Anchor::Kind::kClock &&
           lookback(start.from->point).least <= kLongestBatch && !names_a_recent_period(figure.name) &&
           std::ranges::none_of(loaded_.feed.columns(), is_stamp);
  }

  std::optional<PartialAggregate> in_group(const Expr& call, const Column& figure, Relation& select) {
    const std::vector<const Expr*> keys = group_keys(*select.select);
    const TimeTest* start = keys.empty() || !loaded_.replaces_matches() || !is_updated(figure)
                                ? nullptr
                                : start_under(select, call);
    if (start == nullptr) return std::nullopt;
    PartialAggregate found{SeenPart::kOfGroup, call.source, std::string(figure.name), start->test->source,
                           std::string(start->name)};
    if (std::ranges::none_of(keys, [&](const Expr* key) { return may_be_a_period(key, *select.scope); }))
      return is_a_batch(*start, figure) ? std::optional(found) : std::nullopt;
    for (const KeyPart& part : loaded_.key()) {
      const Window window = loaded_.feed.window_for(part.name, Feed::Rows::kInserted);
      if (!window.has_lower_bound() || window.stamped || !window.intervals[0].low->rows_from) continue;
      const Anchor* anchor = window.intervals[0].low->point.anchor.get();
      // The newest of the stored instants lies inside its period too.
      const auto is_newest_instant = [&](const Expr* value) {
        return value->calls(Builtin::kMax) && value->arity == 1 && (*value)[0].kind == ast::Kind::kName;
      };
      if (anchor == nullptr ||
          (anchor->kind != Anchor::Kind::kClock &&
           (anchor->table != loaded_.table.key ||
            std::ranges::none_of(loaded_.feed.expressions_for(anchor->column), is_newest_instant))))
        continue;
      found.part = SeenPart::kOfPeriod;
      found.remedy = {remedy::StartOnPartition{remedy::StartOnPartition::Fault::kStartsInside,
                                               std::max(window.grid, Grain::kHour),
                                               starts_of(loaded_.context, loaded_.feed, part.name)},
                      {},
                      {},
                      {{Assumption::Kind::kSourceKeepsRows}}};
      return found;
    }
    return std::nullopt;
  }

  std::optional<PartialAggregate> in_frame(const Expr& call, const Column& figure, Relation& select) {
    const ast::List<const Expr*> keys = partition_keys(*call.over, *select.select);
    const auto is_period = [&](const Expr* value) { return may_be_a_period(value, *select.scope); };
    const ast::List<const Expr*> order = call.children.subspan(call.arity);
    const bool runs_through_time =
        order.empty() ? call.arity > 0 && call.function.builtin == Builtin::kMin && is_period(&call[0])
                      : is_period(order[0]);
    const TimeTest* start =
        runs_through_time && std::ranges::none_of(keys, is_period) ? start_under(select, call) : nullptr;
    if (start == nullptr || start->anchor()->kind == Anchor::Kind::kOpaque ||
        (start->anchor()->kind == Anchor::Kind::kClock &&
         lookback(start->from->point).least > 4 * kLongestBatch))
      return std::nullopt;
    // A later start above the window function leaves the rows before it to fill the frames.
    const std::vector<Relation*> under = relations_under(select);
    const int64_t rows =
        call.over->preceding != nullptr
            ? integer_value(loaded_.context, *call.over->preceding, *select.scope).value_or(INT64_MAX)
            : INT64_MAX;
    for (const TimeTest& later : tests_) {
      if (!later.from || later.anchor() == nullptr ||
          (later.scope != select.output_scope && std::ranges::count(under, later.select) > 0))
        continue;
      const std::optional<Range> margin = distance(start->from->point, later.from->point);
      const bool counts_days = rows <= 366;
      if (!margin || (margin->most > 0 && (!counts_days || margin->most >= rows * kDay))) return std::nullopt;
    }
    if (!loaded_.arrival.replaced && !loaded_.arrival.appends && !loaded_.replaces_matches())
      return std::nullopt;
    return PartialAggregate{SeenPart::kOfFrame, call.source, std::string(figure.name), start->test->source,
                            std::string(start->name)};
  }

  const LoadedRows& loaded_;
  Graph& graph_;
  const std::vector<TimeTest>& tests_;
  std::unordered_set<const Column*> stored_;
  std::unordered_set<const Relation*> kept_;
};

}  // namespace

void find_partial_aggregate(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  // A load that reads its stored rows carries its figures forward.
  if (std::ranges::none_of(tests, &TimeTest::anchor) || loaded.reads_stored_rows()) return;
  AggregateSearch search(loaded, tests);
  for (Relation* select : relations_under(loaded.rows)) {
    if (select->select != nullptr && !facts.partial_aggregate) facts.partial_aggregate = search.in(*select);
  }
}

}  // namespace prunelint
