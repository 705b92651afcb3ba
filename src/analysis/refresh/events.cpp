// The scenarios in which a row of a source comes late, changes or goes.
#include <algorithm>

#include "analysis/refresh/tally.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::refresh {
namespace {

using Order = BatchFilter::Order;
using Role = LoadInput::Role;

struct Event {
  std::string_view row;      // "a late row"
  std::string_view happens;  // "it arrives"
  std::string_view missed;   // "is never loaded"
  bool moves_times_of_arrival;
};

constexpr Event kLate{"a late row", "it arrives", "is never loaded", true};
constexpr Event kChanged{"a changed row", "it changes", "keeps its old values", true};
constexpr Event kDeleted{"a deleted row", "it is deleted", "stays in the table", false};

void is_missed(const Event& event, Tally& tally, const std::string& because) {
  tally.differs(formatted("{} {}, as {}", event.row, event.missed, because));
}

// How long after its time a row is still in a batch. It is not set if that depends on a value.
std::optional<Micros> limit_of(const Load& load, const BatchFilter& filter) {
  // An append that follows a DELETE of the newest days loads those again.
  if (load.mode == WriteMode::kAppend && load.replaced && load.replaced->window.has_lower_bound())
    return reach_of(load.replaced->window.intervals[0].low->point);
  if (load.repeats_overlap()) return 0;
  if (!filter.window.start || filter.source == BatchFilter::Source::kComputed ||
      (filter.anchor() != nullptr && filter.anchor()->is_moved))
    return std::nullopt;
  if (filter.source != BatchFilter::Source::kGiven) return reach_of(*filter.window.start);
  const std::optional<Range> width =
      filter.window.end ? distance(*filter.window.start, *filter.window.end) : std::nullopt;
  if (width) return std::max(width->least - kDay, load.redone);
  return filter.window.end ? std::optional(load.redone) : std::nullopt;
}

void check_within_window(const Load& load, const BatchFilter& filter, const LoadInput& input,
                         const Event& event, Tally& tally) {
  const std::optional<Micros> limit = limit_of(load, filter);
  if (!limit) return tally.needs(Condition::Kind::kValue, "it lies in the window of a later run");
  if (*limit < kSecond)
    return is_missed(event, tally, formatted("no run looks back over `{}`", filter.time.name));
  Condition within{
      Condition::Kind::kLimit,
      formatted("{} within {} of `{}`", event.happens, describe_duration(*limit), filter.time.name),
      *limit,
      {filter.time}};
  if (const auto& arrival = &event == &kLate && input.loaded_at ? input.loaded_at : input.changed_at;
      arrival && event.moves_times_of_arrival)
    within.columns.push_back(*arrival);
  tally.needs(std::move(within));
  if (filter.order == Order::kOldestStays && !filter.is_above_order && &event == &kLate)
    is_missed(event, tally, "the first row that is stored is never replaced");
  if (filter.order != Order::kNone && &event == &kDeleted && filter.order != Order::kLooksBack &&
      !load.replaces())
    is_missed(event, tally, "no batch brings the row that takes its place");
  if (!filter.is_ordered_by_itself) tally.needs(agreement_of(filter.time, filter.ordered_by));
}

// The row enters the next batch by its time of arrival, but the rows around it do not.
void check_by_arrival(const Load& load, const BatchFilter& filter, const Event& event, Tally& tally) {
  if (filter.time.role_basis == Basis::kName)
    tally.needs(Condition::Kind::kName,
                formatted("`{}` is set anew when {}", filter.time.name, event.happens));
  const auto is_open = [](const Split& split) { return split.cause != Split::Cause::kNeverUpdated; };
  if (const auto split = std::ranges::find_if(filter.splits, is_open); split != filter.splits.end())
    return tally.differs(formatted("{} is loaded without the other rows of its {}", event.row,
                                   split->step == Split::Step::kUnit ? "partition" : "group"));
  const bool is_whole_group =
      filter.is_above_order && load.mode == WriteMode::kUpsert && filter.order != Order::kLooksBack;
  if (filter.order == Order::kLooksBack)
    return tally.differs(formatted("the rows after {} are not worked out again", event.row));
  if (filter.order != Order::kNone && !is_whole_group &&
      (filter.order == Order::kOldestStays || !filter.is_ordered_by_itself))
    tally.differs(formatted("{} wins or loses by its `{}`, and not by its `{}`", event.row, filter.time.name,
                            filter.ordered_by.name));
}

void check_seen(const Load& load, const Event& event, Tally& tally) {
  for (const LoadInput& input : load.inputs) {
    const bool is_unfiltered = input.role == Role::kJoined ||
                               (input.role == Role::kLookup && &event != &kLate && !load.batch.empty());
    if (is_unfiltered) tally.differs(formatted("no run looks for {} of {}", event.row, name_of(input)));
    if (input.role != Role::kPicked) continue;
    for (const size_t place : input.narrowed_by) {
      const BatchFilter& filter = load.batch[place];
      if (!event.moves_times_of_arrival && !filter.touched.empty()) {
        is_missed(event, tally, "it does not mark anything as touched");
      } else if (!event.moves_times_of_arrival || !filter.time.is_of_arrival()) {
        check_within_window(load, filter, input, event, tally);
      } else if (input.is_picked_by_arrival) {
        check_by_arrival(load, filter, event, tally);
      } else {
        tally.differs(formatted("{} of {} does not move `{}`", event.row, name_of(input), filter.time.name));
      }
    }
  }
}

bool never_updates(const Load& load) {
  return !load.replaces() && load.mode != WriteMode::kUpsert && !load.replaced;
}

void needs_a_row(const Load& load, Tally& tally) {
  if (load.mode == WriteMode::kReplacePartitions)
    tally.needs(Condition::Kind::kKeepsARow, "its partition still has a row");
}

}  // namespace

Tally late_row(const Series& series) {
  const Load& load = series.load;
  Tally tally;
  check_seen(load, kLate, tally);
  if (load.has_groups && never_updates(load) && load.mode != WriteMode::kAddToStored)
    tally.differs("a late row does not change the rows that are stored for its group");
  return tally;
}

Tally changed_row(const Series& series) {
  const Load& load = series.load;
  Tally tally;
  if (never_updates(load)) tally.differs("a changed row never replaces its stored version");
  if (load.contradiction) is_missed(kChanged, tally, "the clause that would update it never applies");
  if (!load.value_tests.empty() && load.mode == WriteMode::kUpsert && !load.removes_matches)
    tally.differs(
        formatted("a row that no longer passes `{}` stays in the table", excerpt(load.value_tests[0].test)));
  if (!load.value_tests.empty() || load.has_groups) needs_a_row(load, tally);
  if (!load.kept_column.empty())
    is_missed(kChanged, tally, formatted("`{}` is never updated", load.kept_column));
  if (!load.unwatched_column.empty())
    tally.needs(
        Condition::Kind::kValue,
        formatted("`{}` never changes without a column that the MERGE compares", load.unwatched_column));
  if (load.oldest_kept) is_missed(kChanged, tally, "the dedup keeps its oldest version");
  if (load.replaces() && load.replaced_time.is_of_arrival())
    tally.differs(
        formatted("a changed row moves to a newer `{}`, and its old version stays", load.replaced->column));
  if (load.hidden_row && load.hidden_row->basis != Basis::kUnknown &&
      load.hidden_row->reason != HiddenRow::Reason::kWatermark)
    tally.differs("an older row that changes is not matched, and is stored twice");
  check_seen(load, kChanged, tally);
  return tally;
}

Tally deleted_row(const Series& series) {
  const Load& load = series.load;
  Tally tally;
  if (!load.replaced) tally.differs("a deleted row stays in the table");
  check_seen(load, kDeleted, tally);
  needs_a_row(load, tally);
  return tally;
}

}  // namespace prunelint::refresh
