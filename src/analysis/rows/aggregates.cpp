#include <algorithm>

#include "analysis/feeds/starts.h"
#include "analysis/names/hints.h"
#include "analysis/plan/wholeness.h"
#include "analysis/rows/faults.h"
#include "analysis/windows/constants.h"

// Finds a stored figure that is worked out from the batch's part of its rows.
namespace prunelint {
namespace {

using SeenPart = PartialAggregate::Part;

// A longer window on the clock is more often the figure's own period than a batch.
constexpr Micros kLongestBatch = 8 * kDay;

// The newest rows are all in the batch, so they settle MAX, and `ARRAY_AGG(x ORDER BY t DESC LIMIT 1)`.
bool is_settled_by_newest_rows(const ast::Expr& call, bool takes_first_element) {
  if (call.function.builtin == Builtin::kMax || call.function.builtin == Builtin::kAnyValue) return true;
  const bool is_ordered = call.children.size() > call.arity + (call.is_limited ? 1 : 0);
  return (call.is_limited || takes_first_element) && (call.descends || !is_ordered);
}

bool needs_earlier_rows(const plan::Analytic& window) {
  const ast::Expr& call = *window.call.expr;
  const Builtin function = call.function.builtin;
  if (window.descends || !window.looks_back) return false;
  if (is_aggregate(function)) return !is_settled_by_newest_rows(call, false);
  return !window.order.empty() &&
         (function == Builtin::kRowNumber || function == Builtin::kRank || function == Builtin::kEarlierRows);
}

class AggregateSearch {
 public:
  AggregateSearch(const LoadedRows& loaded, const std::vector<TimeTest>& tests)
      : loaded_(loaded), tests_(tests) {}

  // `column` is stored, and is computed from `part`.
  std::optional<PartialAggregate> in(const plan::Term& part, std::string_view column,
                                     const plan::Terms& behind) const {
    if (part.origin == nullptr ||
        (part.kind != plan::Term::Kind::kFigure && part.kind != plan::Term::Kind::kAnalytic))
      return std::nullopt;
    const auto is_its_element = [&part](const plan::Term* reader) {
      return reader->expr != nullptr && reader->expr->kind == ast::Kind::kOther &&
             std::ranges::count(reader->inputs, &part) > 0;
    };
    const auto* window = part.origin->as<plan::Analytic>();
    const bool needs_earlier =
        window != nullptr
            ? needs_earlier_rows(*window)
            : part.kind == plan::Term::Kind::kFigure &&
                  !is_settled_by_newest_rows(*part.expr, std::ranges::any_of(behind, is_its_element));
    const bool may_be_kept = window != nullptr ? runs_through_time(*window)
                                               : !part.origin->keys()->empty() && loaded_.replaces_matches();
    const TimeTest* start = needs_earlier && may_be_kept ? plan::start_that_thins_out(part, tests_) : nullptr;
    if (start == nullptr) return std::nullopt;
    const PartialAggregate found{window != nullptr ? SeenPart::kOfFrame : SeenPart::kOfGroup,
                                 part.expr->source, std::string(column), start->test->source,
                                 std::string(start->name)};
    const plan::Wholeness wholeness = plan::keeps_whole(loaded_.plan(), *start, *part.origin, tests_);
    if (window != nullptr)
      return wholeness == plan::Wholeness::kCut && cuts_frame(*start, *part.origin) ? std::optional(found)
                                                                                    : std::nullopt;
    // A figure that is only ever inserted, such as a first sighting, keeps its value.
    if (!loaded_.updates_with(part)) return std::nullopt;
    return wholeness == plan::Wholeness::kCut ? in_timeless_group(found, *start) : in_cut_period(found);
  }

 private:
  std::optional<PartialAggregate> in_timeless_group(PartialAggregate found, const TimeTest& start) const {
    if (start.anchor()->is_watermark()) return found;
    if (start.anchor()->kind != Anchor::Kind::kClock || lookback(start.from->point).least > kLongestBatch ||
        loaded_.feed.has_day_of_the_run())
      return std::nullopt;
    if (hints_at(Hint::kRecentPeriod, found.column)) found.basis = Basis::kUnknown;
    return found;
  }

  // The key has `DATE(ts)`, and the batch starts at an instant inside a day.
  std::optional<PartialAggregate> in_cut_period(PartialAggregate found) const {
    // The newest of the stored instants lies inside its period too.
    const auto is_newest_instant = [](const ast::Expr* value) {
      return value->calls(Builtin::kMax) && value->arity == 1 && (*value)[0].kind == ast::Kind::kName;
    };
    for (const KeyPart& part : loaded_.key()) {
      const Window window = loaded_.feed.window_for(part.name, Feed::Rows::kInserted);
      if (!window.has_lower_bound() || window.stamped || !window.intervals[0].low->rows_from) continue;
      const Anchor* anchor = window.intervals[0].low->point.anchor.get();
      const bool is_inside =
          anchor != nullptr &&
          (anchor->kind == Anchor::Kind::kClock ||
           (anchor->table == loaded_.table.key &&
            std::ranges::any_of(loaded_.feed.expressions_for(anchor->column), is_newest_instant)));
      if (!is_inside) continue;
      found.part = SeenPart::kOfPeriod;
      found.remedy = {.action = remedy::StartOnPartition{remedy::StartOnPartition::Fault::kStartsInside,
                                                         std::max(window.grid, Grain::kHour),
                                                         starts_of(loaded_.context, loaded_.feed, part.name)},
                      .assumptions = {{Assumption::Kind::kSourceKeepsRows}}};
      return found;
    }
    return std::nullopt;
  }

  // A later start above the window function leaves the rows before it to fill the frames.
  bool has_margin(const TimeTest& start, const plan::Node& node) const {
    constexpr int64_t kMostDaysInAFrame = 366;
    const plan::Analytic& window = *node.window();
    const std::optional<int64_t> rows =
        window.preceding != nullptr ? integer_value(loaded_.context, *window.preceding, *window.call.scope)
                                    : std::nullopt;
    const int64_t days = rows && *rows <= kMostDaysInAFrame ? *rows : 0;
    return std::ranges::any_of(tests_, [&](const TimeTest& later) {
      if (later.anchor() == nullptr || later.node->lies_under(node)) return false;
      const std::optional<Range> margin = distance(start.from->point, later.from->point);
      return !margin || (margin->most > 0 && margin->most >= days * kDay);
    });
  }

  bool runs_through_time(const plan::Analytic& window) const {
    const plan::Term& call = *window.call.term;
    if (!window.order.empty()) return plan::may_be_a_time(loaded_.graph(), *window.order[0].term, tests_);
    // `MIN(seen) OVER (PARTITION BY id)` is a first sighting.
    return call.expr->function.builtin == Builtin::kMin && !call.inputs.empty() &&
           plan::may_be_a_time(loaded_.graph(), *call.inputs[0], tests_);
  }

  bool cuts_frame(const TimeTest& start, const plan::Node& node) const {
    const Anchor::Kind anchor = start.anchor()->kind;
    const bool is_a_batch = anchor == Anchor::Kind::kClock
                                ? lookback(start.from->point).least <= 4 * kLongestBatch
                                : anchor != Anchor::Kind::kOpaque;
    const bool is_written = loaded_.arrival.replaced || loaded_.arrival.appends || loaded_.replaces_matches();
    return is_a_batch && is_written && !has_margin(start, node);
  }

  const LoadedRows& loaded_;
  const std::vector<TimeTest>& tests_;
};

}  // namespace

void find_partial_aggregate(const LoadedRows& loaded, const std::vector<TimeTest>& tests, RowFacts& facts) {
  const auto takes_rows_together = [is_upsert = loaded.replaces_matches()](const plan::Node& node) {
    return node.as<plan::Analytic>() != nullptr || (is_upsert && node.as<plan::Aggregate>() != nullptr);
  };
  // A load that reads its stored rows carries its figures forward.
  if (std::ranges::none_of(tests, &TimeTest::anchor) ||
      std::ranges::none_of(loaded.plan().nodes(), takes_rows_together) || loaded.reads_stored_rows())
    return;
  const AggregateSearch search(loaded, tests);
  auto outputs = loaded.plan().outputs();
  // A column that is the figure itself names it better than one that is computed from it.
  std::ranges::stable_partition(outputs, [](const auto& output) { return output.second->origin != nullptr; });
  for (const auto& [column, term] : outputs) {
    const plan::Terms behind = plan::terms_behind({term});
    loaded.graph().spend(behind.size());
    for (const plan::Term* part : behind) {
      facts.partial_aggregate = search.in(*part, column, behind);
      if (facts.partial_aggregate) return;
    }
  }
}

}  // namespace prunelint
