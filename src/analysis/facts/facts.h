// What the analysis finds out about a statement. Rules and reports only put this into words.
// Every string_view is a view into the script's text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/options.h"
#include "analysis/facts/verdict.h"
#include "catalog/table.h"

namespace prunelint {

enum class Safety : uint8_t { kSafe, kUnsafe, kManual };

// What would mend a fault. A manual one has no edits.
struct Rewrite {
  struct Edit {
    std::string_view replaced;  // empty for an insertion
    std::string text;
  };

  Safety safety = Safety::kManual;
  std::string advice;
  std::string condition;    // under which an unsafe one is right
  std::string predicate;    // the bound on the target, or an example of one
  std::string declaration;  // of a variable that `predicate` needs
  std::string snippet;
  std::vector<Edit> edits;

  // For a framework, which has to say the same in its own config.
  struct Basis {
    std::vector<std::string_view> expressions;  // of the script, which `predicate` was made from
    std::vector<std::string_view> tests;        // that hold them, and what else shapes the bound
    std::string step;                           // the words of `advice` that say where the predicate goes
    bool united = false;                        // one of several bounds stands for them all
    bool whole_partitions = false;              // the batch is made of them
    // A subquery that should become a constant, its name in `predicate`, and the table and column if it is
    // their MAX.
    bool lifts_subquery = false;
    std::string variable;
    std::string watermark_table;
    std::string watermark_column;
  } basis;

  void withhold_edits();
};

struct Usage;

enum class Role : uint8_t { kTarget, kSource };

// The cost rule that a read falls to. At most one read of a table in a statement has one, watermarks aside.
enum class CostRule : uint8_t {
  kNone,
  kWatermark,
  kUnpartitioned,
  kBySource,
  kOrBranch,
  kLateFilter,
  kWrapped,
  kSubquery,
  kVacuous,
  kJoinOnly,
  kUnboundedTarget,
  kFullReload,
  kUnboundedSource,
};

struct Read {
  std::string table;
  Role role = Role::kSource;
  std::string_view name_span;
  TablePtr layout;

  Verdict verdict = Verdict::kUnknown;
  Cause cause = Cause::kUndecided;
  const Evidence* evidence = nullptr;
  Acceptance accepted = Acceptance::kUnsure;
  std::string_view span;        // what the cause points at; may be empty, or lie in a view's text
  std::string column;           // the partition column; with no layout, the one that the cause is about
  std::string wrapper;          // around the column in the test at `span`
  bool wrapper_prunes = false;  // the wrapper is harmless, and the other side is the cause
  bool disputed = false;
  std::string window;  // in words; empty if none is known
  std::string caveat;  // the verdict holds for some versions of a framework only

  std::string view;        // that the statement names in its place
  uint64_t temporary = 0;  // the same for each read of one temporary table, and 0 for any other
  bool staging = false;
  bool watermark = false;  // only feeds MAX or MIN
  bool free = false;       // answered from metadata
  bool drives_load = false;
  bool up_to_now = false;         // pruned, but only by an end that moves with the clock
  std::string other_time_filter;  // a date column, not the partition column, that the read is filtered on

  CostRule cost_rule = CostRule::kNone;
  Rewrite rewrite;
  std::shared_ptr<const Usage> usage;  // null unless the table's size is known

  bool loads_whole_history() const;
};

// Two windows on one column of the target that should agree and do not.
struct WindowConflict {
  enum class Shape : uint8_t { kKeyedMerge, kOverwrite, kDeleteInsert };

  Shape shape = Shape::kKeyedMerge;
  std::string column;
  std::string source_window;
  std::string target_window;
  std::string rows_between;
  std::string_view source_test;
  std::string_view target_test;
  Rewrite rewrite;
};

// A window, or a watermark, that is a risk in itself.
struct WindowRisk {
  std::string table;
  std::string column;
  std::string window;
  std::string_view test;
  std::string detail;
  std::string_view origin;
  bool by_default = false;
};

// How a statement that inserts rows fits with those it replaces.
struct Load {
  std::optional<WindowConflict> duplicates;
  std::optional<WindowConflict> loss;
  std::optional<WindowConflict> partial_partition;
  std::optional<WindowRisk> overlap;  // detail: the time between two runs
  std::optional<WindowRisk> unproven_overwrite;
  std::optional<WindowRisk> watermark_mismatch;  // detail: the column that the watermark is taken from
  std::optional<WindowRisk> null_checkpoint;
  std::optional<WindowRisk> clock_only;
  std::vector<WindowRisk> short_lookbacks;  // detail: how late the source's data may be
  std::string_view cleared_outside_transaction;
};

// A framework's config, or a suppression, that does not do what it says.
struct ConfigFault {
  enum class Kind : uint8_t { kInvalid, kBrokenFilter, kIgnored, kFrozen, kUnusedSuppression };

  Kind kind = Kind::kInvalid;
  std::string_view at;
  std::string message;
  std::string label;
  Rewrite rewrite;
  bool harmless = false;  // the statement is bounded in another way
};

// A CALL in the script itself, which leads into a procedure.
struct ProcedureCall {
  std::string name;
  std::string_view source;
  std::shared_ptr<const Procedure> procedure;
};

// A scheduled CALL whose options say `"run_mode": "full"`.
struct FullRun {
  std::string procedure;
  std::string_view options;
};

// The table of a statement's one read is written by another scheduled query.
struct Race {
  std::shared_ptr<const Schedule> writer;
  std::optional<Micros> gap;   // the least from a run of the writer to one of the reader
  std::optional<Micros> lead;  // and the other way round, if both run as often
  std::vector<std::string> other_tables;
};

enum class Framework : uint8_t { kNone, kDbt, kDataform };

struct StatementFacts {
  std::string kind;
  std::string_view source;
  std::string_view keyword;
  std::vector<Read> reads;  // the target first
  bool filters_on_time = false;
  bool deletes_unmatched = false;  // a MERGE with NOT MATCHED BY SOURCE
  std::string target_alias;
  std::unique_ptr<Load> load;
  std::string rebuilds;      // the table that is rebuilt from the temporary one which it fills
  Rewrite incremental_form;  // of a statement that rebuilds its table

  std::string defines;  // the view, the copy or the new name that it makes
  std::string copies;

  std::shared_ptr<const Schedule> schedule;
  bool has_destination = false;  // it is written as a SELECT
  bool is_conditional = false;   // some runs may not get to it
  std::optional<ProcedureCall> call;
  std::optional<FullRun> full_run;
  std::optional<Race> race;
  Framework framework = Framework::kNone;  // that wrote the statement
  std::vector<ConfigFault> faults;

  // Why the statement was not analysed, and where.
  std::string problem;
  std::string_view problem_span;
  bool is_syntax_error = false;

  bool is_dml() const;
  // Windows assume the default time zone, UTC.
  void distrust_windows();
  const Read* target() const {
    return !reads.empty() && reads[0].role == Role::kTarget ? reads.data() : nullptr;
  }
};

}  // namespace prunelint
