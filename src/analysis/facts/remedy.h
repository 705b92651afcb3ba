// What would mend a fault, as data. A speller turns it into edits and a line of help.
// Every string_view is a view into the script. An empty place means that the script cannot take the edit.
#pragma once

#include <variant>

#include "catalog/table.h"

namespace prunelint {

// A test on a partition column, with the parts of the script that it was made from.
struct Bound {
  std::string sql;
  std::vector<std::string_view> expressions;
  std::vector<std::string_view> tests;  // These hold the expressions, or shape the bound in another way.
  bool united = false;                  // One of several bounds stands for them all.
};

// A remedy is right only if all its assumptions hold.
struct Assumption {
  enum class Kind : uint8_t {
    kStablePartition,
    kPartitionedOn,
    kViewStays,
    kPromptStart,
    kConversionKeepsOrder,
    kEarlierClock,

    kSourceWindowIsMeant,
    kDuplicatesStay,
    kOlderRowsStay
  };

  Kind kind;
  std::string column;
};

// A replacement of a part of the script, which is an insertion if that part is empty.
struct ScriptEdit {
  std::string_view replaced;
  std::string text;
};
using Edits = std::vector<ScriptEdit>;

// What shows that a source row need not carry the partition value of the stored row with its key.
enum class KeyMove : uint8_t { kUpdated, kFirstSeen, kPickedByIt, kLoadTime, kUndated, kMatchedAcrossDates };

namespace remedy {

// Adds the bound to ON or WHERE. Without a bound, the user has to choose one.
struct AddBound {
  std::string_view condition;
  std::string_view last_line;  // It is the last conjunct, if each has a line of its own.
  bool needs_parentheses = false;
  bool names_differ = false;  // A name in the bound means something else in the condition.
  bool is_implied = false;    // The condition implies the bound, so no promise is needed.
};

// Puts the bound in the place of a test.
struct ReplaceTest {
  enum class Aim : uint8_t { kUnwrap, kUnwrapCoalesce, kWidenMatch, kAlignDelete };

  Aim aim;
  std::string_view test;
  bool needs_parentheses = false;
};

// Adds the bound to a NOT MATCHED BY SOURCE clause that has no condition.
struct BoundClause {
  std::string_view head;
};

// Takes the bound from the rows of the batch, since the text has none.
struct BoundByBatch {
  bool is_equated = false;  // The condition equates the partition column.
  bool has_source = false;
  std::string value;  // It spells the partition value of a source row.
  std::string from;   // It is the source with its alias, or nothing if it cannot be repeated.
};

// Moves a subquery into a variable.
struct LiftSubquery {
  // The declaration and the assignment that a script can take.
  struct Hoist {
    std::string name;
    Type type = Type::kUnknown;
    std::string_view replaced;
    std::string_view value;
    std::string listed_column;  // It is set where the value is a query whose rows become an array.
    std::string_view declarations_end;
    std::string_view script;
  };

  std::string variable;
  std::string_view test;
  std::string_view value;       // It is empty for `IN (SELECT ...)` and EXISTS.
  std::string watermark_table;  // These are set if the value is a MAX.
  std::string watermark_column;
  std::optional<Hoist> hoist;
  std::string_view member;  // These two are set for `member IN (list)`.
  std::string_view list;
  bool stands_alone = true;  // The subquery needs no column or CTE of its statement.

  std::string test_with(std::string_view name) const {
    return std::string(test).replace(span_in(value, test).begin, value.size(), name);
  }
};

// Moves the start of the source's window to where a partition starts.
struct StartOnPartition {
  enum class Fault : uint8_t { kStartsInside, kZonesDiffer, kMissesFirstInstant };

  Fault fault;
  Grain grain;
};

// Turns a rebuild into a load that resumes from the newest partition.
struct LoadIncrementally {
  TablePtr source;
  std::string source_name;
  std::string_view query;
  std::string_view scan;  // It is where the query names the source, if it can be filtered there.
  bool scan_has_alias = false;
  TablePtr target;
  std::string date_column;
  Micros lookback = 0;
  std::string_view zone;  // It is the literal that names the zone of the target's days.
};

// Keeps the runs of an append from loading a row twice.
struct StopOverlap {
  std::optional<Micros> period;
};

struct BoundBySource {
  bool is_keyed = false;
  bool deletes = true;
};
struct BoundEveryBranch {};
struct BoundSource {};
struct ClusterOnKey {
  KeyMove move;
  bool is_done = false;
};
struct Repartition {};
struct SpellNullSafeKey {};
struct RepairFilter {};

// A step that a rule words itself, because it reads the same in every framework.
struct Advice {
  std::string text;
  std::string condition;
  Edits edits;
};

}  // namespace remedy

struct Remedy {
  std::variant<std::monostate, remedy::Advice, remedy::AddBound, remedy::ReplaceTest, remedy::BoundClause,
               remedy::BoundByBatch, remedy::LiftSubquery, remedy::StartOnPartition,
               remedy::LoadIncrementally, remedy::StopOverlap, remedy::BoundBySource,
               remedy::BoundEveryBranch, remedy::BoundSource, remedy::ClusterOnKey, remedy::Repartition,
               remedy::SpellNullSafeKey, remedy::RepairFilter>
      action;
  std::string column_sql;  // It spells the partition column in the statement, if that column is known.
  Bound bound;
  std::vector<Assumption> assumptions;
  bool may_edit = true;
  bool revives = false;  // The statement fails today, so with the remedy it starts to write.

  template <typename Action>
  const Action* as() const {
    return std::get_if<Action>(&action);
  }
  bool widens_match() const {
    return as<remedy::ReplaceTest>() != nullptr &&
           as<remedy::ReplaceTest>()->aim == remedy::ReplaceTest::Aim::kWidenMatch;
  }
};

}  // namespace prunelint
