#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/basis.h"
#include "analysis/facts/remedy.h"
#include "analysis/values/window.h"

// What is known of the rows that a statement reads and loads, and the faults that follow from it.
// Every string_view is a view into the script, or into the text of a view.
namespace prunelint {

// Two windows on one column of the target that should agree and do not.
struct WindowConflict {
  enum class Shape : uint8_t { kKeyedMerge, kOverwrite, kDeleteInsert };
  // Why the disagreement need not do harm.
  enum class Doubt : uint8_t { kNone, kRepairedLater, kWholeSnapshot, kNeverLoaded };

  Shape shape = Shape::kKeyedMerge;
  std::string column;
  Window source;
  Window target;
  std::string_view target_test;
  Window gap;  // These values lie between the two. It is unbounded if they are no single interval.
  Remedy remedy;
  Doubt doubt = Doubt::kNone;
  bool is_between_readings = false;  // The windows are alike, but two statements read the clock for them.
};

struct MissingColumn {
  enum class Use : uint8_t { kKey, kPartition, kClustering, kWatermark, kPredicate, kValue, kWrite };
  Use use;
  std::string name;
  std::string_view at;
  std::string renamed;     // The select list gives the column this name instead.
  bool is_by_ddl = false;  // A declaration closes the list, and may be out of date.
  size_t values = 0;       // Without a name, the fault is that so many values go into so many columns.
  size_t columns = 0;
};

struct TypeMismatch {
  std::string_view at;
  Type type;
  Type other = Type::kUnknown;  // It is unknown if the fault is the unit.
  std::string_view unit;
  std::string partition_column;  // It is set if the fault is in the partitioning.
  std::string_view civil;        // This operand would fit as a TIMESTAMP.
};

struct SubqueryInOn {
  std::string_view at;
  Remedy remedy;
};

// A step that leaves several rows for one key.
struct SplitKey {
  enum class Step : uint8_t { kDedup, kTies, kSeveral, kGroup, kDeclared, kUnnest, kUnion };
  Step step;
  std::string_view at;
  std::vector<std::string> finer;  // The rows also differ in these.
  std::string table;               // It is set for a declared key.
  bool is_joined = false;
  Basis basis = Basis::kShown;  // It is unknown where the key may well decide the other columns.
  std::string_view function;
};

// A value of a key that matches no stored one.
struct UnmatchedValue {
  enum class Origin : uint8_t { kRandom, kClock, kOuterJoin, kSafeCall, kNull };
  Origin origin;
  std::string column;
  std::string_view at;
  bool is_partition = false;
};

struct HiddenRow {
  enum class Reason : uint8_t { kWatermark, kUpdates, kKeysMove, kOpenRows, kNoFilter, kOverwrite };
  Reason reason;
  WindowConflict conflict;
  std::string_view at;  // This is what the source does.
  std::string source_column;
  KeyMove move = KeyMove::kPickedByIt;
  Basis basis = Basis::kShown;
};

struct WatermarkEdge {
  enum class Harm : uint8_t { kRepeatsEdge, kRepeatsLookback, kDropsRestOfDay };
  Harm harm;
  std::string_view test;
  std::string column;
  bool is_instant = false;
  bool absorbs_repeats = false;
  Basis basis = Basis::kShown;
  std::vector<std::string_view> signs;  // These are those of all such tests.
};

struct PartialAggregate {
  enum class Part : uint8_t { kOfGroup, kOfPeriod, kOfFrame };
  Part part;
  std::string_view call;
  std::string column;
  std::string_view test;
  std::string filtered;
  Remedy remedy;
  Basis basis = Basis::kShown;
};

// An append that takes rows again, with no window on a stored column to show it.
struct Repetition {
  enum class Cause : uint8_t { kNoFilter, kNoEnd, kBesideListedPartitions };
  Cause cause;
  std::string_view at;
  Basis basis = Basis::kShown;
};

struct RowFacts {
  std::vector<std::string> key;
  std::vector<std::string> grain;  // The source has one row for each value of these.
  std::vector<MissingColumn> missing_columns;
  std::vector<TypeMismatch> type_mismatches;
  std::optional<SubqueryInOn> subquery_in_on;
  std::optional<SplitKey> split_key;
  std::optional<UnmatchedValue> unstable_key;
  std::optional<UnmatchedValue> nullable_key;
  std::optional<HiddenRow> hidden_row;
  std::optional<WatermarkEdge> watermark_edge;
  std::optional<PartialAggregate> partial_aggregate;
  std::optional<Repetition> repetition;
  std::string_view leaves_out_stored;  // This test keeps stored rows out of a batch that replaces them.
  std::string_view starts_at_instant;  // This test starts a batch of whole partitions at a stored instant.
  bool reloads_everything = false;     // An incremental model has no filter at all.
};

}  // namespace prunelint
