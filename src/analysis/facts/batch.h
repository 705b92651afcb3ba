// What picks the rows of a run, and what becomes of that choice on its way up through the query.
// Every string_view is a view into the script, or into the text of a view or a model.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/basis.h"
#include "analysis/facts/remedy.h"
#include "analysis/values/runs.h"

namespace prunelint {

inline constexpr std::string_view kUnnamedColumn = "?";

struct TimeColumn {
  // A time of loading or of change is set when the row arrives or changes.
  enum class Role : uint8_t { kEvent, kLoading, kChange };
  // The newest period of `DATE(seen_at)` is still running. That of a stored DATE may have come whole.
  enum class Precision : uint8_t { kUnknown, kInstant, kCutFromInstant, kDate };

  std::string name;
  std::string table;  // These two are set if it is made from one stored column.
  std::string base;
  Role role = Role::kEvent;
  Basis role_basis = Basis::kUnknown;
  Precision precision = Precision::kUnknown;
  Basis precision_basis = Basis::kUnknown;
  bool is_pseudo = false;  // It is a shard's suffix, or the time of an ingestion partition.

  bool is_of_arrival() const { return role != Role::kEvent; }
  bool comes_from_an_instant() const {
    return (precision == Precision::kInstant || precision == Precision::kCutFromInstant) &&
           precision_basis != Basis::kUnknown;
  }
};

// A step that takes rows together, of which a batch may hold only some.
struct Split {
  enum class Step : uint8_t {
    kGroup,
    kWindow,
    kFirstRows,
    kNewestRows,
    kDistinct,
    kRangeJoin,   // `s.day BETWEEN d.day - 6 AND d.day`
    kJoinedSide,  // The filter is on one side of a join, and the other side's rows may need more of it.
    kBranch,      // Another branch of a union has no filter.
    kUnit,        // It is what an overwrite or a DELETE replaces.
  };
  enum class Cause : uint8_t {
    kCut,           // The group is by the filtered column, and the window starts inside one.
    kCutAtEnd,      // The window ends inside a group, and no later run reads the rest.
    kMayCut,        // That depends on a value which is not known.
    kOtherTime,     // The group is by another time.
    kMixedTime,     // One of the two times is worked out from the other and from further columns.
    kNoTime,        // The group holds no time at all.
    kNeverUpdated,  // The group is whole, but it is stored while it can still grow.
    kMoves,         // The group is whole, but a new row gives it another key or partition.
  };

  Step step = Step::kGroup;
  Cause cause = Cause::kNoTime;
  std::string_view at;
  std::string figure;             // This stored column is worked out by the step.
  std::vector<std::string> keys;  // The step takes rows together by these.
  TimeColumn time;                // It is the time among them.
  TimeColumn picked_by;  // This other time picks the rows: the filtered one, or the one that is touched.
  TimeUnit unit = TimeUnit::kMicrosecond;
  Basis basis = Basis::kShown;     // A cut by the day needs the column to hold instants.
  bool is_below_filter = false;    // It sees every row, but the stored rows that it changes are not loaded.
  bool has_margin = false;         // A later start above it leaves earlier rows to fill the groups.
  bool needs_earlier_rows = true;  // It is false for MAX, and for a frame that only looks ahead.
  bool runs_through_time =
      false;  // It is ordered by a time, or stands beside MIN or MAX of the filtered one.
  bool is_ordered_by_filter = false;
  bool is_time_of_same_row = false;  // Otherwise `time` is that of a joined table.
  bool starts_on_a_period = true;    // The window starts where a period of `time` does.
  Remedy remedy;

  // One input of a union, or the optional side of a join, is read from a later day than the other.
  bool is_shorter_window() const {
    return (step == Step::kBranch || step == Step::kJoinedSide) && cause == Cause::kCut;
  }
};

// A test that depends on the run, and so picks its batch.
struct BatchFilter {
  enum class Source : uint8_t {
    kClock,
    kWatermark,       // of the loaded table
    kOtherWatermark,  // of another
    kGiven,           // a parameter, a var, or a date that was written in for this run
    kComputed,
  };
  // What the column behind a watermark holds of the filtered time.
  enum class Mark : uint8_t { kItself, kItsPeriod, kItsOldest, kMayLag, kAnotherTime, kUnknown };
  // How an end of the window lies to that of the range which the write deletes.
  enum class Fit : uint8_t { kEqual, kLooser, kTighter, kUnknown };
  // A step that is right only because rows come in order of time.
  enum class Order : uint8_t { kNone, kNewestWins, kOldestStays, kLooksBack };

  std::string_view test;
  std::string_view sign;  // It is set for a plain comparison.
  TimeColumn time;
  Source source = Source::kComputed;
  Stretch window;                       // Only a list whose values are not known has no start.
  ValueRange written;                   // This is the range as the test states it.
  bool has_end = false;                 // This or another test ends the batch before the present.
  bool starts_after_watermark = false;  // `ts > (SELECT MAX(ts) FROM this)`
  std::string touched;           // The test finds these values, and all the rows that have them are loaded.
  std::string_view escape;       // Rows that pass this branch of an OR are in every batch.
  std::string_view unbracketed;  // It is `a OR b` of `a OR b AND test`.
  Mark mark = Mark::kUnknown;
  bool has_own_mark =
      false;  // The loaded table stores the very column that another table gives the watermark of.
  Fit start_fit = Fit::kLooser;
  Fit end_fit = Fit::kLooser;
  std::vector<Split> splits;
  bool keeps_unit_whole = false;  // The write replaces partitions, and the batch has all the rows of each.
  Order order = Order::kNone;
  TimeColumn ordered_by;
  bool is_ordered_by_itself = true;
  bool is_above_order = false;  // The ordered step sees every row.
  // The model that fills the filtered table loads so much of this column anew on each run.
  std::optional<Micros> upstream_reach;
  std::optional<TimeColumn> upstream_changed_at;  // It picks its own batch by this time of change.

  const Anchor* anchor() const { return window.start ? window.start->anchor.get() : nullptr; }
  const End* written_start() const {
    return written.has_lower_bound() ? &*written.intervals[0].low : nullptr;
  }
  // How far the SQL moves the start from its anchor, roundings aside.
  Micros shift() const;
};

// A table whose rows reach a load.
struct LoadInput {
  enum class Role : uint8_t {
    kPicked,  // A batch filter is on its own column.
    kWhole,   // Every run reads all of it.
    kLookup,  // It is joined by its key.
    kJoined,  // It is joined otherwise, so its rows may come after those that they belong to.
  };
  std::string table;
  Role role = Role::kWhole;
  std::vector<size_t> narrowed_by;  // These are places in the load's list of batch filters.
  std::vector<size_t> picked_by;
  bool is_picked_by_arrival = false;
  bool holds_key = false;
  bool is_unfiltered_branch = false;  // A union takes the same rows from it on every run.
  std::string_view idle_filter;       // This tests it in the ON of an outer join, which keeps all its rows.
  std::vector<std::string> key_columns;  // They are set if each part of the key is a plain column of it.
  std::optional<TimeColumn> loaded_at;
  std::optional<TimeColumn> changed_at;
};

// A test such as `status = 'open'`, which a row can come to fail.
struct ValueTest {
  std::string_view test;
  std::string column;
  size_t input = 0;
  bool is_of_newest_version = false;
};

}  // namespace prunelint
